"""Whole grids against scikit-learn at its best: each solver, warm starts, threads, and its loosest sufficient `tol`."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import partial
from itertools import chain

import numpy as np
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks import peers
from benchmarks.data import labelled
from benchmarks.library import FEATURES, features_of
from benchmarks.timing import row, seconds, timed
from textsweep import TextClassifier
from textsweep.compute.parallel import thread_count
from textsweep.learners.dual_descent import INTERCEPT_SCALING
from textsweep.learners.problem import Problem
from textsweep.learners.solve import solve
from textsweep.settings.learners import Sweep
from textsweep.tasks import single_label

SVM_GRID = np.geomspace(0.1, 16, 16).tolist()
LOGISTIC_GRID = (np.arange(1, 51) / 10).tolist()
EQUAL = 1.001  # a peer's summed objective may be this many times ours


class Task:
    def __init__(self, dataset, features):
        texts, labels = labelled(dataset)
        fitted = features_of(FEATURES[features], texts, labels)
        self.targets = fitted.corpus.targets
        self.classes, self.labels = self.targets.classes, self.targets.indices
        self.blocks = list(fitted.blocks(["features"], fitted.fit))
        self.matrix = self.problem().rows.to_scipy()

    def problem(self):
        return Problem(self.blocks, single_label.loss(self.targets), self.blocks[0].width, 0)

    def sweep(self, learner, **grid):
        sweep = Sweep(features=[], learner=learner, params={}, grid=grid)
        return [(own.weights, own.bias) for _, own in sorted(solve(self.problem(), sweep, sweep.points()))]

    def hinge(self, c, weights, bias):
        signs = np.where(self.labels[:, None] == np.arange(len(self.classes)), 1, -1)[:, -len(bias) :]
        loss = (np.maximum(0, 1 - signs * (self.matrix @ weights + bias)) ** 2).sum()
        return loss + ((weights**2).sum() + ((bias / INTERCEPT_SCALING) ** 2).sum()) / 2 / c

    def log_loss(self, c, weights, bias):
        scores = self.matrix @ weights + bias
        scores = np.c_[0 * scores, scores] if len(bias) == 1 else scores
        return (logsumexp(scores, 1) - scores[np.arange(len(scores)), self.labels]).sum() + (
            weights**2
        ).sum() / 2 / c

    def path(self, model, grid, threads):
        def part(values):
            own = deepcopy(model)
            return [
                (own.set_params(C=c).fit(self.matrix, self.labels).coef_.T.copy(), own.intercept_.copy())
                for c in values
            ]

        warm = model.get_params().get("warm_start")
        with ThreadPoolExecutor(threads) as pool:
            return list(chain(*pool.map(part, np.array_split(grid, threads if warm else len(grid)))))


def race(task, learner, grid, objective, rivals):
    """Each rival gets the first of its tolerances that is as good as our solution."""

    def total(solutions):
        return sum(objective(c, *solution) for c, solution in zip(grid, solutions, strict=True))

    (ours, solutions), times, excess = timed(partial(task.sweep, learner, C=grid)), {}, {}
    for name, (model, tolerances, threads) in rivals.items():
        for tol in tolerances:
            spent, theirs = timed(partial(task.path, model.set_params(tol=tol), grid, threads), most=1)
            if (ratio := total(theirs) / total(solutions)) <= EQUAL:
                times[f"{name}, tol {tol:g}"], excess[spent] = spent, ratio
                break
    return ours, times, f"its objective is {excess[min(excess)]:.4f} of ours"


def rows():
    warnings.simplefilter("ignore")
    cores, svm = thread_count(), partial(LinearSVC, intercept_scaling=INTERCEPT_SCALING)
    for dataset, given in {"news-by-id": "10,684 headlines", "sms": "5,574 SMS"}.items():
        task = Task(dataset, "ngrams")
        rivals = {
            "LinearSVC, dual": (svm(dual=True), [1, 0.3, 0.1, 0.01], cores),
            "LinearSVC, primal": (svm(dual=False), [1e-3, 1e-4, 1e-5], cores),
        }
        yield row("`svm`, 16 values of C", "Python", given, *race(task, "svm", SVM_GRID, task.hinge, rivals))
        yield row(
            "`nb_svm`, 16 values of C", "Python", given, seconds(partial(task.sweep, "nb_svm", C=SVM_GRID))
        )

        task = Task(dataset, "bow")
        rivals = {
            f"{solver}, {threads} thread{'s' * (threads > 1)}": (
                LogisticRegression(solver=solver, warm_start=True, max_iter=1000),
                [3e-4, 1e-4, 3e-5, 1e-5, 1e-6],
                threads,
            )
            for solver in ("newton-cg", "lbfgs")
            for threads in {1, cores}
        }
        yield row(
            "`logistic`, 50 values of C",
            "Python",
            given,
            *race(task, "logistic", LOGISTIC_GRID, task.log_loss, rivals),
        )

    for dataset, given in {"sms": "5,574 SMS", "all-news": "422,937 headlines"}.items():
        task, alphas = Task(dataset, "hashed"), [0.01, 0.03, 0.1, 0.3, 1, 3]
        data = task.matrix, task.labels
        theirs = {
            "MultinomialNB": sum(seconds(partial(MultinomialNB(alpha=alpha).fit, *data)) for alpha in alphas)
        }
        yield row(
            "`naive_bayes`, 6 values",
            "Python",
            given,
            seconds(partial(task.sweep, "naive_bayes", alpha=alphas)),
            theirs,
        )
        for learner, settings in {
            "averaged_perceptron": {"loss": "perceptron", "average": True},
            "online_logistic": {"loss": "log_loss"},
        }.items():
            model = SGDClassifier(max_iter=10, tol=None, shuffle=False, n_jobs=cores, **settings)
            theirs = {"SGDClassifier": seconds(partial(model.fit, *data))}
            yield row(
                f"`{learner}`, 10 passes",
                "Python",
                given,
                seconds(partial(task.sweep, learner, passes=[10])),
                theirs,
            )

    for dataset, given in {"sms": "5,574 SMS", "imdb": "25,000 reviews"}.items():
        theirs = {
            "TF-IDF + LinearSVC": seconds(
                partial(make_pipeline(peers.tf_idf(), LinearSVC()).fit, *labelled(dataset))
            )
        }
        ours = seconds(partial(TextClassifier().fit, *labelled(dataset)))
        yield row("`TextClassifier.fit`", "Python", given, ours, theirs, "ours also calibrates")
