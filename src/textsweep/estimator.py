"""One sweep as a scikit-learn estimator over raw texts."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from textsweep import limits
from textsweep.errors import InputError
from textsweep.evaluation.ranking import rank
from textsweep.evaluation.search import held_out
from textsweep.model.arguments import as_labels, as_texts, in_memory
from textsweep.model.corpus import View
from textsweep.model.model import Model
from textsweep.model.training import Member, fit_members
from textsweep.reading.classes import Classes
from textsweep.reading.identity import Seen
from textsweep.settings.checking import checked
from textsweep.settings.data import Metric, Part, Seed
from textsweep.settings.defaults import DEFAULTS
from textsweep.settings.sweeps import parse_features, parse_sweep
from textsweep.settings.types import as_list, settings
from textsweep.sparse import Array
from textsweep.splitting.assignment import Dealer, assign, held_out_folds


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
        params: dict[str, Any] | None = None,
        grid: dict[str, Any] | None = None,
        select_by: str = "accuracy",
        seed: int = 0,
    ) -> None:
        self.features = features
        self.learner = learner
        self.params = params
        self.grid = grid
        self.select_by = select_by
        self.seed = seed

    def fit(self, X: Iterable[str], y: Iterable[Any]) -> Self:
        given = {
            item if isinstance(item, str) else f"features{at}": item
            for at, item in enumerate(as_list(self.features))
        }
        defined = DEFAULTS["features"] | {
            name: item for name, item in given.items() if not isinstance(item, str)
        }
        features = {name: parse_features(raw, "features") for name, raw in defined.items()}
        raw = {"features": list(given), "learner": self.learner, "params": self.params or {}}
        sweep = parse_sweep(raw | ({"grid": self.grid} if self.grid else {}), type(self).__name__, features)
        own = checked(_Choices, {"select_by": self.select_by, "seed": self.seed}, "")
        select_by, seed = own.select_by, own.seed

        texts, labels = as_texts(X), y if isinstance(y, str) else list(y)
        names = as_labels(labels)
        classes = Classes.from_votes(Counter(names))
        if not 1 < len(classes) <= limits.CLASSES:
            raise InputError(
                f"y must hold 2 to {limits.CLASSES:,} classes that differ by more than spelling."
            )
        self.classes_ = np.unique([labels[names.index(name)] for name in classes])
        classes = Classes(as_labels(self.classes_))
        numbers = classes.numbers(names)
        corpus, identities = in_memory(
            {name: features[name] for name in sweep.features}, texts, numbers, classes, seed
        )

        dealer = Dealer("stratified", seed, corpus.labels, identities)
        chosen = assign(dealer, corpus.part, {Part.TRAIN: 0.9, Part.VALID: 0.1}, Seen())
        folds = held_out_folds(chosen.part, chosen.fold, dealer.by)
        tried = (
            (rank(held, select_by), at, held.temperature)
            for at, held in enumerate(held_out(corpus, sweep, folds))
        )
        _, best, temperature = min(tried)
        self.best_params_ = sweep.points()[best]
        member = Member(self.learner, sweep, self.best_params_)
        about = {
            "members": [member.about()],
            "seed": seed,
            "reading": {"text": ["text"], "label": "label", "columns": None},
        }
        self.model_ = Model(
            fit_members(View(corpus, corpus.part == 0), [member]),
            temperature,
            about,
            Seen().adding(identities),
        )
        return self

    def decision_function(self, X: Iterable[str]) -> Array:
        check_is_fitted(self)
        scores = self.model_.decision_function(X)
        return scores[:, 1] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: Iterable[str]) -> Array:
        check_is_fitted(self)
        return self.model_.predict_proba(X)

    def predict(self, X: Iterable[str]) -> Array:
        check_is_fitted(self)
        return self.classes_[self.model_.decision_function(X).argmax(1)]
