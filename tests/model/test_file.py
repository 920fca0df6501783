import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import call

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
        ({"format_version": np.array(4)}, "format 4.*Upgrade textsweep"),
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


def test_a_missing_library_is_not_a_damaged_model():
    model = str(STORED / "format-1-baseline.npz")
    code = f"import sys, textsweep; sys.modules['spacy'] = None; textsweep.load({model!r})"
    message = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "pip install spacy" in message
    assert "damaged" not in message


def test_a_model_predicts_where_no_kernel_can_be_cached():
    """Numba is told of one place to cache in, which is not there: what a read-only container amounts to."""
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    done = call(
        "textsweep", "predict", STORED / "format-1-online.npz", "--text", "refund my invoice", env=nowhere
    )
    assert done.stdout.startswith("billing\t")


def test_prediction_imports_nothing_that_only_training_or_tables_need():
    done = call(
        "textsweep",
        "predict",
        STORED / "format-1-online.npz",
        stdin="refund",
        env={"PYTHONPROFILEIMPORTTIME": "1"},
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "textsweep.model.model" in imported
    assert not imported & {
        "pandas",
        "pyarrow",
        "sklearn",
        "pydantic",
        "textsweep.training",
        "textsweep.learners",
    }
