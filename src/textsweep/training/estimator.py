"""One sweep as a scikit-learn estimator over raw texts."""

import warnings
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from textsweep.compute.sparse import Array
from textsweep.model.arguments import as_texts
from textsweep.reading.identity import Seen
from textsweep.settings.checking import checked
from textsweep.settings.data import Metric, Part, Reading, Seed
from textsweep.settings.features import FeatureSet
from textsweep.settings.learners import Parameters, Sweep
from textsweep.settings.shipped import defaults
from textsweep.settings.sweeps import parse_features, parse_sweep
from textsweep.settings.types import as_list, settings
from textsweep.settings.variants import with_variants
from textsweep.splitting.assignment import Dealer, assign, held_out_folds, held_out_rows
from textsweep.training.corpus import Corpus
from textsweep.training.estimator_labels import LabelCoding, as_row_weights
from textsweep.training.ranking import chooser
from textsweep.training.recipe import Recipe
from textsweep.training.search import Searcher

_SHARES = {Part.TRAIN: 0.9, Part.VALID: 0.1}


@settings
class _Choices:
    select_by: Metric
    seed: Seed


class TextClassifier(ClassifierMixin, BaseEstimator):
    """Chooses a point of `grid` and calibrates it on held-out rows, then fits it on all.

    `features` is a shipped feature set's name, a dict of settings, or a list of these. The other arguments
    mean what they mean in config.yaml. After `fit`, `model_` is a model like those of `textsweep.load`.
    """

    def __init__(
        self,
        features: Any = "ngrams",
        learner: str = "svm",
        params: Parameters | None = None,
        grid: Parameters | None = None,
        select_by: str = "auto",
        seed: int = 0,
    ) -> None:
        self.features = features
        self.learner = learner
        self.params = params
        self.grid = grid
        self.select_by = select_by
        self.seed = seed

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.input_tags.one_d_array = True, False, True
        tags.classifier_tags.multi_label = True
        return tags

    def fit(self, X: Iterable[str], y: Iterable[Any], sample_weight: Any = None) -> Self:
        features, sweep = self._parse_sweep()
        choices = checked(_Choices, {"select_by": self.select_by, "seed": self.seed}, "")
        texts = as_texts(X)
        self._coding, targets = LabelCoding.fit(y)
        weights = as_row_weights(sample_weight, len(texts))
        corpus = Corpus.in_memory(features, texts, self._coding.task, targets, choices.seed, weights)

        dealer = Dealer("stratified", choices.seed, corpus.targets, corpus.identities)
        dealt = assign(dealer, corpus.part, _SHARES, Seen())
        folds = held_out_folds(dealt.part, dealt.fold, dealer.by)
        best = Searcher(corpus, folds, choices.select_by).search(self.learner, sweep).best

        every_row, held_out = corpus.part == Part.TRAIN, chooser(best.outcomes)
        recipe = Recipe(corpus, best.members, held_out.head)
        scorer = recipe.refit(every_row, held_out_rows(folds), held_out).scorer
        if not scorer.linear.converged:
            message = f"{self.learner} stopped before it converged. Lower C, or raise tol."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.model_ = recipe.model(
            scorer, every_row, Reading(), held_out.profile(dealt.unit[held_out_rows(folds)])
        )
        self.classes_, self.best_params_ = self._coding.values_of(scorer.classes), best.entry.point
        return self

    def _parse_sweep(self) -> tuple[dict[str, FeatureSet], Sweep]:
        given = {
            own if isinstance(own, str) else f"features{at}": own
            for at, own in enumerate(as_list(self.features))
        }
        defined = defaults()["features"] | {
            name: own for name, own in given.items() if not isinstance(own, str)
        }
        features = {name: parse_features(raw, "features") for name, raw in defined.items()}
        raw = {"features": list(given), "learner": self.learner, "params": self.params or {}}
        sweep = parse_sweep(raw | ({"grid": self.grid} if self.grid else {}), type(self).__name__, features)
        sweep, varied = with_variants(sweep, features, type(self).__name__)
        return varied or {name: features[name] for name in sweep.features}, sweep

    def decision_function(self, X: Iterable[str]) -> Array:
        """As elsewhere in scikit-learn, two classes have one score: the second's."""
        check_is_fitted(self)
        scores = self.model_.decision_function(X)
        return scores[:, -1] if self.model_.head.columns < len(self.classes_) else scores

    def predict_proba(self, X: Iterable[str]) -> Array:
        check_is_fitted(self)
        return self.model_.predict_proba(X)

    def predict(self, X: Iterable[str]) -> Array:
        check_is_fitted(self)
        return self._coding.decode(self.model_.predict(X))

    def score(self, X: Iterable[str], y: Iterable[Any], sample_weight: Any = None) -> float:
        """The share of rows that are wholly right, where `Spam` and `spam` are one class as everywhere in textsweep."""
        check_is_fitted(self)
        right = self._coding.matches(self.model_.predict(X), y)
        return float(np.average(right, weights=as_row_weights(sample_weight, len(right))))
