"""Trains a pretrained transformer together with a linear layer on its vector, by AdamW on the CPU.

A batch is always cut into two halves, each on a thread of its own, so no result depends on the number of cores.
"""

import hashlib
import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from textsweep.compute.parallel import progress, thread_count
from textsweep.compute.sparse import Array
from textsweep.features.transformer import Pooling
from textsweep.files.atomic import writing
from textsweep.learners.batches import plan_epochs
from textsweep.learners.problem import Problem, linear
from textsweep.model.linear import Linear
from textsweep.model.weights import as_dense
from textsweep.settings.learners import Finetune
from textsweep.version import versions

_HALVES = 2
_WARM_UP = 0.1  # of the steps
_SMOOTHING = 0.05


def has_bfloat16() -> bool:
    """Where the processor has no such instructions, they are slower than float32."""
    return any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))


@dataclass
class Tuner:
    """Changes `model` in place."""

    model: Any
    pooling: Pooling
    ids: list[list[int]]  # the tokens of each of the problem's rows
    problem: Problem
    settings: Finetune

    def run(self, start: Linear, checkpoints: Path | None) -> Linear:
        """Returns the linear layer, which begins as `start`. With `checkpoints`, it goes on from its last epoch."""
        _freeze(self.model, self.settings.frozen)
        self._weights = torch.tensor(as_dense(start.weights), requires_grad=True)
        self._bias = torch.tensor(start.bias, requires_grad=True)
        self._trained = [own for own in self.model.parameters() if own.requires_grad] + [
            self._weights,
            self._bias,
        ]
        self._costs = self.problem.costs(self.settings.class_weight)
        self._optimizers = [torch.optim.AdamW(own, fused=True) for own in _even_halves(self._trained)]

        epochs = plan_epochs(np.array(list(map(len, self.ids))), self.settings, self.problem.seed)
        batches, ends = [batch for epoch in epochs for batch in epoch], np.cumsum(list(map(len, epochs)))
        checkpoint = checkpoints and checkpoints / f"{self._digest()}.pt"
        done = self._resume(checkpoint) if checkpoint and checkpoint.exists() else 0
        with _single_threads() as pool:
            for step in progress(range(done, len(batches)), "fine-tuning", "steps"):
                self._step(pool, batches[step], self.settings.learning_rate * _schedule(step, len(batches)))
                if checkpoint and step + 1 in ends:
                    self._save(checkpoint, step + 1, is_last=step + 1 == len(batches))
        return linear(self._weights.detach().numpy(), self._bias.detach().numpy())

    def _step(self, pool: ThreadPoolExecutor, batch: Array, rate: float) -> None:
        halves = [batch[first::_HALVES] for first in range(min(_HALVES, len(batch)))]
        by_half = pool.map(partial(self._gradients, len(batch)), halves)
        gradients = dict(zip(self._trained, zip(*by_half, strict=True), strict=True))

        def update(optimizer: torch.optim.Optimizer) -> None:
            [group] = optimizer.param_groups
            for parameter in group["params"]:
                first, *others = gradients[parameter]
                parameter.grad = first.add_(*others) if others and first is not None else first
            group["lr"] = rate
            optimizer.step()

        list(pool.map(update, self._optimizers))

    def _gradients(self, batch_size: int, rows: Array) -> tuple[Tensor | None, ...]:
        loss = self._losses(self._vectors(rows) @ self._weights + self._bias, rows)
        weighted = loss @ torch.from_numpy(self._costs.rows[rows]) / batch_size
        return torch.autograd.grad(weighted, self._trained, allow_unused=True)  # BERT's pooler is unused

    def _vectors(self, rows: Array) -> Tensor:
        """As `Transformer.embed` gives them, but for texts that are padded to one length."""
        texts = [torch.tensor(self.ids[row]) for row in rows]
        lengths = torch.tensor(list(map(len, texts)))
        ids = torch.nn.utils.rnn.pad_sequence(texts, batch_first=True)
        mask = torch.arange(ids.shape[1]) < lengths[:, None]
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
            states = self.model(input_ids=ids, attention_mask=mask)[0].float()
        if self.pooling == "mean":
            pooled = (states * mask[..., None]).sum(1)
        elif self.pooling == "max":
            pooled = states.masked_fill(~mask[..., None], -torch.inf).amax(1)
        else:
            pooled = states[torch.arange(len(rows)), 0 if self.pooling == "cls" else lengths - 1]
        return functional.normalize(pooled)

    def _losses(self, scores: Tensor, rows: Array) -> Tensor:
        loss = self.problem.loss
        every_column = np.broadcast_to(np.arange(loss.columns), scores.shape)
        truth = torch.from_numpy(loss.positives[rows].holds(every_column)).float()
        if loss.competing:
            return functional.cross_entropy(scores, truth, reduction="none", label_smoothing=_SMOOTHING)
        smoothing = _SMOOTHING / loss.columns  # as much in all as under a softmax
        return functional.binary_cross_entropy_with_logits(
            scores,
            truth * (1 - smoothing) + smoothing / 2,
            pos_weight=torch.from_numpy(self._costs.positives),
            reduction="none",
        ).sum(1)

    def _digest(self) -> str:
        """Of all that shapes the result."""
        facts = [self.ids, self.pooling, vars(self.settings), self.problem.seed, versions(), has_bfloat16()]
        digest = hashlib.sha256(json.dumps(facts).encode())
        for module in "finetune.py", "batches.py":
            digest.update(Path(__file__).with_name(module).read_bytes())
        targets, tensors = self.problem.loss.positives, (*self.model.parameters(), self._weights, self._bias)
        for array in (
            targets.indptr,
            targets.indices,
            *self._costs,
            *(own.detach().numpy() for own in tensors),
        ):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def _save(self, checkpoint: Path, steps: int, is_last: bool) -> None:
        optimizers = [] if is_last else [own.state_dict() for own in self._optimizers]
        with writing(checkpoint, "wb") as file:
            torch.save({"steps": steps, "trained": self._trained, "optimizers": optimizers}, file)

    def _resume(self, checkpoint: Path) -> int:
        saved = torch.load(checkpoint, weights_only=True)
        with torch.no_grad():
            for parameter, values in zip(self._trained, saved["trained"], strict=True):
                parameter.copy_(values)
        for optimizer, state in zip(self._optimizers, saved["optimizers"], strict=False):
            optimizer.load_state_dict(state)
        print(f"Fine-tuning goes on after step {saved['steps']}.", flush=True)
        return saved["steps"]


def _freeze(model: Any, share: float) -> None:
    """The embeddings, and that share of the layers from the lowest on. They need no gradients, and lose nothing."""
    getattr(model, "embeddings", model.get_input_embeddings()).requires_grad_(False)
    stacks = [own for own in model.modules() if isinstance(own, torch.nn.ModuleList)]
    if layers := max(stacks, key=len, default=None):
        layers[: int(share * len(layers))].requires_grad_(False)


def _even_halves(parameters: list[Tensor]) -> list[list[Tensor]]:
    """Of about one size, so that two threads update them in equal time."""
    by_size = sorted(parameters, key=torch.numel)
    return [by_size[first::_HALVES] for first in range(_HALVES)]


def _schedule(step: int, steps: int) -> float:
    """The share of the learning rate: it rises in a straight line, and then falls in one."""
    return min(1, (step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps))


@contextmanager
def _single_threads() -> Iterator[ThreadPoolExecutor]:
    """A pool in whose threads PyTorch starts no others."""
    before = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(
            min(_HALVES, thread_count()), initializer=partial(torch.set_num_threads, 1)
        ) as pool:
            yield pool
    finally:
        torch.set_num_threads(before)
