import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import textsweep
from textsweep import InputError

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def arrays():
    with np.load(STORED / "format-1.npz") as file:
        return dict(file)


@pytest.mark.parametrize("file", sorted(STORED.glob("*.npz")), ids=lambda file: file.stem)
def test_a_model_of_every_released_format_predicts_as_it_did(file):
    expected = json.loads(file.with_suffix(".json").read_bytes())
    np.testing.assert_allclose(
        textsweep.load(file).predict_proba(list(expected)), list(expected.values()), atol=1e-5
    )


class Trap:
    def __reduce__(self):
        return pytest.fail, ("loading ran code",)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": np.array(2)}, "format 2.*Upgrade textsweep"),
        ({"weights": np.zeros((3, 3))}, "damaged"),
        ({"bias": np.full(3, np.nan)}, "damaged"),
        ({"features.1.slots": np.array([2**30])}, "damaged"),
        ({"weights": np.array([Trap()])}, "damaged"),
    ],
)
def test_a_changed_file_is_refused(tmp_path, arrays, change, message):
    np.savez(tmp_path / "model.npz", **arrays | change)
    with pytest.raises(InputError, match=f"model.npz.*{message}"):
        textsweep.load(tmp_path / "model.npz")


def test_a_foreign_cut_or_absent_file_is_refused(tmp_path):
    np.savez(tmp_path / "other.npz", weights=[1])
    (tmp_path / "pickle.npz").write_bytes(pickle.dumps(Trap()))
    (tmp_path / "cut.npz").write_bytes((STORED / "format-1.npz").read_bytes()[:5000])
    for name, message in {
        "other": "no textsweep model",
        "pickle": "no textsweep model",
        "cut": "cut short",
        "absent": "No such file",
    }.items():
        with pytest.raises(InputError, match=f"{name}.npz.*{message}"):
            textsweep.load(tmp_path / f"{name}.npz")
