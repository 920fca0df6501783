"""What the next level of effort would add, and about how long it would take."""

from textsweep.learners.work import Size
from textsweep.report.results import Results
from textsweep.settings.features import Embedding
from textsweep.settings.learners import Finetune
from textsweep.training.search import TUNING_FOLDS

# Measured on English, with two cores of a recent processor. The multilingual encoder has twice the layers.
_BYTES_PER_TOKEN = 4
_EMBEDDED_PER_SECOND = 33_000
_TUNED_PER_SECOND = 8_000


def next_effort(results: Results) -> str | None:
    effort, size = results.dataset.effort, Size.read(results.folder / "split/size.json")
    is_english = results.dataset.language == "en"
    rows = int(results.split.mask("train", "valid").sum())
    tokens = min(size.text_bytes / _BYTES_PER_TOKEN + 2 * rows, Embedding().max_tokens * rows)
    embedding = tokens * len(results.split.part) / rows / _EMBEDDED_PER_SECOND
    if effort == "fast":
        download = "90 MB" if is_english else "470 MB"
        cost = _minutes(30 + embedding, is_english)
        return (
            f"`effort: better` adds a pretrained encoder, for a {download} download and about {cost} on 2 cores. "
            "It needs the `embeddings` extra."
        )
    if effort == "better":
        fits = 2 + (TUNING_FOLDS - 1) * (size.folds > 1)
        tuning = min(Finetune().epochs * tokens, Finetune().tokens) / _TUNED_PER_SECOND
        cost = _minutes(30 + fits * (10 + tuning + embedding), is_english)
        return f"`effort: best` fine-tunes the encoder, for PyTorch and about {cost} on 2 cores."
    return None


def _minutes(seconds: float, is_english: bool) -> str:
    minutes = max(1, round(seconds * (1 if is_english else 2) / 60))
    return "a minute" if minutes == 1 else f"{minutes} minutes"
