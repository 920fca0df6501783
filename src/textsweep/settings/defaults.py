"""What a section means when config.yaml leaves it out. A test holds the shipped config.yaml to these values.

They are not read from that file, because in a clone it is the very file that the user edits.
"""

from typing import Any

_C = {"C": {"from": 0.125, "to": 16, "points": 8, "log": True}}

DEFAULTS: dict[str, Any] = {
    "seed": 0,
    "select_by": "accuracy",
    "blend": True,
    "split": {"train": 0.8, "valid": 0.1, "test": 0.1},
    "features": {
        "bow": {"kind": "bow", "min_count": 3, "bigram_min_count": 5},
        "hashed": {"kind": "hashed", "bits": 25, "clean": True, "bigrams": True},
        "ngrams": {"kind": "ngrams", "max_words": 2, "min_chars": 2, "max_chars": 4},
        "phrases": {"kind": "ngrams", "max_words": 3, "opening": 5, "max_chars": 0, "min_count": 2},
        "minilm": {"kind": "embedding", "model": "Xenova/all-MiniLM-L6-v2"},
    },
    "baseline": {"features": "bow", "learner": "logistic"},
    "sweeps": {
        "regularization": {
            "features": "bow",
            "learner": "logistic",
            "grid": {"C": {"from": 0.1, "to": 5.0, "step": 0.1}},
        },
        "tolerance": {
            "features": "bow",
            "learner": "logistic",
            "grid": {"tol": {"from": 1e-4, "to": 1e-1, "points": 7, "log": True}},
        },
        "naive_bayes": {
            "features": "bow",
            "learner": "naive_bayes",
            "grid": {"alpha": [0.01, 0.03, 0.1, 0.3, 1, 3]},
        },
        "svm": {"features": "bow", "learner": "svm", "grid": {"C": [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1]}},
        "perceptron": {"features": "hashed", "learner": "perceptron"},
        "online_logistic": {
            "features": "phrases",
            "learner": "online_logistic",
            "params": {"learning_rate": 0.3},
        },
        "ngram_svm": {"features": "ngrams", "learner": "svm", "grid": _C},
        "ngram_nb_svm": {"features": "ngrams", "learner": "nb_svm", "grid": _C},
        "phrase_nb_svm": {"features": "phrases", "learner": "nb_svm", "grid": _C},
        "ngram_bayes": {
            "features": "ngrams",
            "learner": "naive_bayes",
            "grid": {"alpha": [0.003, 0.01, 0.03, 0.1, 0.3]},
        },
    },
}
