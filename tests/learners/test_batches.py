import numpy as np

from textsweep.learners.batches import plan_epochs
from textsweep.settings.learners import Finetune

LENGTHS = np.random.default_rng(0).integers(4, 60, 1000)


def test_each_epoch_has_each_row_once_and_little_padding():
    epochs = plan_epochs(LENGTHS, Finetune(epochs=3), seed=0)
    assert [sorted(np.concatenate(epoch)) for epoch in epochs] == [list(range(1000))] * 3
    assert sum(len(batch) * LENGTHS[batch].max() for batch in epochs[0]) < 1.1 * LENGTHS.sum()
    assert {frozenset(batch) for batch in epochs[0]} != {frozenset(batch) for batch in epochs[1]}


def test_the_work_stops_at_the_count_of_tokens():
    epochs = plan_epochs(LENGTHS, Finetune(epochs=3, tokens=40_000), seed=0)
    assert len(epochs) == 2
    assert 38_000 < sum(LENGTHS[batch].sum() for epoch in epochs for batch in epoch) <= 40_000


def test_long_texts_come_in_smaller_batches():
    [epoch] = plan_epochs(np.full(800, 256), Finetune(epochs=1), seed=0)
    assert set(map(len, epoch)) == {8}
