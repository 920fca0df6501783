"""Fine-tunes a feature set's encoder. The result is a linear scorer whose features are the tuned encoder's vectors."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

from textsweep.features.embedding import Encoder
from textsweep.features.graphs import converted_graph, tokenizer_json
from textsweep.features.pretrained import Pretrained
from textsweep.features.transformer import Transformer
from textsweep.learners.many_columns import pruned
from textsweep.learners.problem import Problem, linear
from textsweep.learners.solve import solve
from textsweep.model.linear import Linear, LinearScorer
from textsweep.model.weights import as_dense
from textsweep.reading.classes import Classes
from textsweep.settings.extras import require
from textsweep.settings.features import ORIGINALS
from textsweep.settings.learners import Finetune, Parameters, Sweep, of_learner
from textsweep.training.corpus import FittedFeatures


def tune_points(
    features: FittedFeatures, sweep: Sweep, points: list[Parameters], problem: Problem, classes: Classes
) -> Iterator[tuple[int, LinearScorer]]:
    [frozen_name] = sweep.features
    for index, point in enumerate(points):
        settings, name = Finetune(**of_learner(sweep.params | point)), frozen_name
        layer = _frozen_layer(sweep, settings, problem)
        if settings.epochs:
            name = f"{frozen_name}.tuned.{hashlib.sha256(repr(settings).encode()).hexdigest()[:8]}"
            encoder, layer = _tuned(features, frozen_name, settings, problem, layer)
            features.add(name, encoder, like=frozen_name)
        layer = pruned(layer, problem) if problem.is_sparse else layer
        yield index, LinearScorer({name: features.encoder(name)}, classes, layer)


def _frozen_layer(sweep: Sweep, settings: Finetune, problem: Problem) -> Linear:
    """Logistic regression on the frozen vectors. A random layer's first gradients would only harm the encoder."""
    params = {"C": settings.C, "class_weight": settings.class_weight, "tol": 1e-3}
    logistic = replace(sweep, learner="logistic", params=params, grid={})
    [(_, layer)] = solve(replace(problem, is_sparse=False), logistic, [{}])
    return layer


def _tuned(
    features: FittedFeatures, name: str, settings: Finetune, problem: Problem, start: Linear
) -> tuple[Encoder, Linear]:
    require("the learner finetune", "finetune", "torch", "transformers", "onnxscript")
    from textsweep.features.torch_model import load_model, with_weights_of
    from textsweep.learners.finetune import Tuner

    frozen = features.encoder(name)
    assert isinstance(frozen, Encoder)
    origin, conventions = frozen.transformer.origin, frozen.transformer.conventions
    if origin.model in ORIGINALS:
        files = Pretrained.open(ORIGINALS[origin.model])
    else:
        files = Pretrained.open(origin.model, origin.revision)
    untuned = Transformer(converted_graph(files), tokenizer_json(files), conventions, files.origin)
    model = load_model(files)
    ids = [own for block in features.tokens(name) for own in untuned.token_ids(block.tolist())]
    start = linear(as_dense(start.weights) * frozen.settings.weight, start.bias)
    layer = Tuner(model, conventions.pooling, ids, problem, settings).run(start, features.corpus.checkpoints)
    tuned = replace(untuned, graph=with_weights_of(model, untuned.graph))
    return Encoder.of(replace(frozen.settings, weight=1.0), tuned, features.tokens(name)), layer
