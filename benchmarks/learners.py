"""Whole grids against scikit-learn at its best: each solver, warm starts, threads, and its loosest sufficient `tol`."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import partial
from itertools import chain

import numpy as np
from scipy.special import logsumexp
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks import peers
from benchmarks.data import labelled
from benchmarks.library import FEATURES, features_of
from benchmarks.timing import race
from textsweep import TextClassifier
from textsweep.compute.parallel import thread_count
from textsweep.compute.sparse import stack
from textsweep.learners.dual_descent import INTERCEPT_SCALING
from textsweep.learners.problem import Problem
from textsweep.learners.solve import solve
from textsweep.model.linear import per_class
from textsweep.model.scores import Scores
from textsweep.settings.learners import Sweep
from textsweep.tasks import single_label
from textsweep.tasks.task import calibrated
from textsweep.training.corpus import FittedFeatures

SVM_GRID = np.geomspace(0.1, 16, 16).tolist()
LOGISTIC_GRID = (np.arange(1, 51) / 10).tolist()
EQUAL = 1.001  # a peer's summed objective may be this many times ours


class Task:
    def __init__(self, dataset, features, held_out=0):
        corpus = features_of(FEATURES[features], *labelled(dataset)).corpus
        fitted = FittedFeatures(corpus, np.arange(len(corpus.targets)) >= held_out * len(corpus.targets))
        self.targets = corpus.targets[fitted.fit]
        self.classes, self.labels = self.targets.classes, self.targets.indices
        self.blocks = list(fitted.blocks(["features"], fitted.fit))
        self.matrix = self.problem().rows.to_scipy()
        if held_out:
            self.held_out = (
                stack(fitted.blocks(["features"], ~fitted.fit)).to_scipy(),
                corpus.targets[~fitted.fit],
            )

    def held_out_loss(self, weights, bias):
        matrix, targets = self.held_out
        scores = per_class((matrix @ weights + bias).astype(np.float32), len(self.classes))
        return calibrated(single_label, Scores(scores), targets).log_loss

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
            penalties = ({"C": c} if isinstance(own, LinearSVC) else {"alpha": 1 / c} for c in values)
            fits = (own.set_params(**penalty).fit(self.matrix, self.labels) for penalty in penalties)
            return [(fit.coef_.T.copy(), fit.intercept_.copy()) for fit in fits]

        warm = model.get_params().get("warm_start")
        with ThreadPoolExecutor(threads) as pool:
            return list(chain(*pool.map(part, np.array_split(grid, threads if warm else len(grid)))))


def grid_race(task, given, learner, grid, objective, rivals):
    """Each rival gets the first of its tolerances that is as good as our solution."""

    def total(solutions):
        return sum(objective(c, *solution) for c, solution in zip(grid, solutions, strict=True))

    ours, theirs = partial(task.sweep, learner, C=grid), {}
    least = total(ours())
    for name, (model, tolerances, threads) in rivals.items():
        for tol in tolerances:
            if (
                total((path := partial(task.path, clone(model).set_params(tol=tol), grid, threads))())
                <= EQUAL * least
            ):
                theirs[f"{name}, tol {tol:g}"] = path
                break
    work = f"`{learner}`, {len(grid)} values of C"
    return race(
        work, "Python", given, ours, theirs, lambda _, own: f"{total(own) / least:.4f} of our objective"
    )


def batch_rows(dataset, given):
    cores, svm = thread_count(), partial(LinearSVC, intercept_scaling=INTERCEPT_SCALING)
    task = Task(dataset, "ngrams")
    rivals = {
        "LinearSVC, dual": (svm(dual=True), [1, 0.3, 0.1, 0.01], cores),
        "LinearSVC, primal": (svm(dual=False), [1e-3, 1e-4, 1e-5], cores),
    }
    yield grid_race(task, given, "svm", SVM_GRID, task.hinge, rivals)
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
    yield grid_race(task, given, "logistic", LOGISTIC_GRID, task.log_loss, rivals)


def online_logistic_race(task, given):
    """To the held-out log loss that SGDClassifier has after ten passes at its best alpha. Each side gets the fewest
    passes that reach it, and the temperature that suits it."""
    sgd = partial(SGDClassifier, loss="log_loss", tol=None, shuffle=False, n_jobs=thread_count())

    def theirs(alpha, passes):
        model = sgd(alpha=alpha, max_iter=passes).fit(task.matrix, task.labels)
        return model.coef_.T, model.intercept_

    def ours(passes):
        return task.sweep("online_logistic", passes=[passes])[0]

    goal, alpha = min((task.held_out_loss(*theirs(alpha, 10)), alpha) for alpha in (1e-3, 1e-4, 1e-5, 1e-6))
    sides = [ours, partial(theirs, alpha)]
    passes = [
        next((count for count in range(1, 10) if task.held_out_loss(*own(count)) <= EQUAL * goal), 10)
        for own in sides
    ]

    def note(*solutions):
        losses = (task.held_out_loss(*own) for own in solutions)
        return "log loss {:.3f} in {} passes, against {:.3f} in {}".format(
            *chain(*zip(losses, passes, strict=True))
        )

    own, peer = map(partial, sides, passes, strict=True)
    return race(
        "`online_logistic`, to the same log loss", "Python", given, own, {"SGDClassifier": peer}, note
    )


def streaming_rows(dataset, given):
    task, alphas = Task(dataset, "hashed"), [0.01, 0.03, 0.1, 0.3, 1, 3]
    data = task.matrix, task.labels
    theirs = {"MultinomialNB": lambda: [MultinomialNB(alpha=alpha).fit(*data) for alpha in alphas]}
    yield race(
        "`naive_bayes`, 6 values", "Python", given, partial(task.sweep, "naive_bayes", alpha=alphas), theirs
    )
    sgd = SGDClassifier(
        "perceptron", average=True, max_iter=10, tol=None, shuffle=False, n_jobs=thread_count()
    )
    ours, theirs = (
        partial(task.sweep, "averaged_perceptron", passes=[10]),
        {"SGDClassifier": partial(sgd.fit, *data)},
    )
    yield race("`averaged_perceptron`, 10 passes", "Python", given, ours, theirs)
    yield online_logistic_race(Task(dataset, "hashed", held_out=0.1), given)


def rows():
    warnings.simplefilter("ignore")
    for dataset, given in {"sms": "5,574 SMS", "news-by-id": "10,684 headlines"}.items():
        yield from batch_rows(dataset, given)
    for dataset, given in {"sms": "5,574 SMS", "all-news": "422,937 headlines"}.items():
        yield from streaming_rows(dataset, given)
    for dataset, given in {"sms": "5,574 SMS", "imdb": "25,000 reviews"}.items():
        ours = partial(TextClassifier().fit, *labelled(dataset))
        theirs = {
            "TF-IDF + LinearSVC": partial(make_pipeline(peers.tf_idf(), LinearSVC()).fit, *labelled(dataset))
        }
        yield race("`TextClassifier.fit`", "Python", given, ours, theirs, "ours also calibrates")
