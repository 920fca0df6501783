import numpy as np
import pytest
from support import sparse

from textsweep.compute import sparse as sparse_module
from textsweep.compute.count_file import CountFile
from textsweep.compute.sparse import SparseRows, Spool, Stacked, stack

RANDOM = np.random.default_rng(0)
DENSE = [RANDOM.poisson(rate, (rows, 300)) for rows, rate in [(1, 0.1), (3, 0), (256, 0.2), (257, 200)]]


def test_counts_come_back_as_they_were(tmp_path):
    widest = SparseRows(np.array([0, 2]), np.int32([0, 2**29 - 1]), np.float32([5_000_000, 1]), 2**29)
    file = CountFile(tmp_path / "counts")
    assert file.write([*map(sparse, DENSE), widest]) == sum(map(np.count_nonzero, DENSE)) + 2
    *blocks, last = file
    np.testing.assert_array_equal(stack(blocks).to_dense(), np.vstack(DENSE))
    np.testing.assert_equal(last.arrays, widest.arrays)


@pytest.mark.parametrize("kind", [Spool, Stacked])
def test_kept_blocks_can_be_gone_through_again(kind, monkeypatch):
    monkeypatch.setattr(sparse_module, "_SPOOL_ENTRIES", 100)
    kept = kind(map(sparse, DENSE))
    for _ in range(2):
        np.testing.assert_equal([block.to_dense() for block in kept], DENSE)
