"""The hand-emitted vector loops against NumPy, at every width that takes another path."""

import numpy as np
import pytest
from support import sparse

from textsweep.compute.simd import has_column_below, join, product, transposed_product

RNG = np.random.default_rng(0)
DENSE = RNG.normal(size=(30, 20)) * (RNG.random((30, 20)) < np.linspace(0, 1, 30)[:, None])


@pytest.mark.parametrize("width", [*range(1, 18), 31, 32, 33, 77])
def test_products_equal_numpys(width):
    right, left = RNG.normal(size=(20, width)), RNG.normal(size=(30, width))
    np.testing.assert_allclose(product(sparse(DENSE), right), DENSE @ right, atol=1e-5)
    np.testing.assert_allclose(transposed_product(sparse(DENSE), left), DENSE.T @ left, atol=1e-5)


def test_a_columns_sum_does_not_depend_on_its_neighbours():
    matrix = RNG.normal(size=(20, 31))
    alone = np.hstack([product(sparse(DENSE), matrix[:, [column]]) for column in range(31)])
    assert np.array_equal(product(sparse(DENSE), matrix), alone)


def test_joined_rows_are_side_by_side():
    joined = join([sparse(DENSE), sparse(DENSE[::-1])])
    np.testing.assert_allclose(joined.to_scipy().toarray(), np.c_[DENSE, DENSE[::-1]], atol=1e-6)
    assert np.array_equal(has_column_below(joined, 3), DENSE[:, :3].any(1))
