"""Test accuracy under `max_model_mb: 1`, beside the default model and fastText quantized to that size."""

import fasttext

from benchmarks import peers
from benchmarks.data import DATASETS, FOLDER, Project, megabytes

MOST_BYTES = 10**6


def quantized_fasttext(texts, labels, part):
    """The better of autotune for that size, which gets through few trials, and of plain autotune."""
    train, valid, test, known = peers.fasttext_parts(texts, labels, part)
    sized = peers.autotuned(train, valid, autotuneModelSize=str(MOST_BYTES))
    del sized["autotuneModelSize"]
    return max(quantized(settings, known, test) for settings in (sized, peers.autotuned(train, valid)))


def quantized(settings, known, test):
    """Fitted on train and valid, with as many features as fit."""
    peers.train_fasttext(known, **settings).save_model(whole := str(FOLDER / "model.bin"))
    features, file = MOST_BYTES // (settings["dim"] // 2 + 8), FOLDER / "model.ftz"
    while True:
        model = fasttext.load_model(whole)
        with peers.zeroed_memory():
            model.quantize(known, qnorm=True, cutoff=features, retrain=True, verbose=0)
        model.save_model(str(file))
        if (size := file.stat().st_size) <= MOST_BYTES:
            return f"{model.test(test)[1]:.3f} in {megabytes([file])}"
        features = int(0.97 * features * MOST_BYTES / size)


def rows():
    for name in "banking77", "thucnews", "imdb":
        project, found = Project(name, DATASETS[name]), {"data": name}
        for title, cap in {"default": None, "`max_model_mb: 1`": MOST_BYTES / 1e6}.items():
            project.config["max_model_mb"] = cap
            accuracy = project.run().test_figures()["accuracy"]
            found[title] = f"{accuracy:.4f} in {megabytes([project.results / 'model.npz'])}"
        texts, targets, part = project.split()
        yield found | {"fastText, quantized": quantized_fasttext(texts, targets.indices, part)}
