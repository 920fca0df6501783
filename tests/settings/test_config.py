import sys

import pytest
import yaml
from support import ROOT, call

from textsweep import InputError
from textsweep.settings.config import load_config, parse_config
from textsweep.settings.shipped import shipped_config

BASE = "datasets:\n  a: {path: a.csv, text: t, label: l}\n"


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, encoding="utf-8"):
        (tmp_path / "config.yaml").write_bytes(text.encode(encoding))
        return load_config({}, [])

    return load


def test_a_section_left_out_takes_the_shipped_value():
    shipped = yaml.safe_load(shipped_config())
    shipped["sweeps"]["uses_minilm"] = {"features": "minilm", "learner": "svm"}
    bare = {"datasets": shipped["datasets"]}
    with_minilm = parse_config(bare | {"sweeps": shipped["sweeps"]})
    assert parse_config(shipped) == with_minilm
    assert parse_config(yaml.safe_load(shipped_config())) == parse_config(bare)


def test_grids_are_spelled_out(load):
    grid = "{C: {from: 0.1, to: 0.5, step: 0.1}, tol: {from: 1e-4, to: 1e-1, points: 4, log: true}}"
    sweeps = load(BASE + f"sweeps: {{s: {{features: bow, learner: logistic, grid: {grid}}}}}")["a"].sweeps
    assert list(sweeps) == ["baseline", "s"]
    assert sweeps["s"].grid == {"C": [0.1, 0.2, 0.3, 0.4, 0.5], "tol": [0.0001, 0.001, 0.01, 0.1]}
    assert len(sweeps["s"].points()) == 20


def test_a_data_set_overrides_key_by_key_and_null_removes(load):
    own = "features: {bow: {max_count: 9}}, sweeps: {perceptron: null, svm: {grid: {C: 2}}}"
    dataset = load(BASE.replace("label: l", f"label: l, {own}"))["a"]
    assert (dataset.features["bow"].max_count, dataset.features["bow"].min_count) == (9, 3)
    assert dataset.sweeps["svm"].grid == {"C": [2]}
    assert "perceptron" not in dataset.sweeps
    assert "hashed" not in dataset.features


def test_what_yaml_would_retype_stays_as_typed(load):
    dataset = load(BASE.replace("label: l", "label: no, keep: {x: [007, 1.10, on]}, names: {no: nein}"))["a"]
    assert dataset.columns.label == "no"
    assert dataset.columns.keep == {"x": ["007", "1.10", "on"]}
    assert dataset.names == {"no": "nein"}


def test_a_file_named_on_the_command_line_stays_as_typed_too(tmp_path):
    (file := tmp_path / "mine.yaml").write_text(BASE.replace("label: l", "label: no") + "seed: 1")
    dataset = load_config(yaml.safe_load(file.read_text()) | {"seed": 2}, [file])["a"]
    assert (dataset.columns.label, dataset.seed) == ("no", 2)


def test_checking_the_shipped_config_imports_no_scikit_learn():
    code = "from textsweep.settings.config import *; import sys; load_config({}, []); print('sklearn' in sys.modules)"
    assert call(sys.executable, "-c", code, cwd=ROOT).stdout == "False\n"


def test_a_group_makes_the_split_go_by_it(load):
    assert load(BASE.replace("label: l", "label: l, group: g"))["a"].split.by == "group"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_saved_on_windows_is_the_same(load, encoding):
    assert load(BASE.replace("\n", "\r\n"), encoding) == load(BASE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BASE + "sweps: {}", "sweps: unknown key. Did you mean 'sweeps'"),
        (BASE.replace("label", "lable"), "datasets.a.lable: unknown key. Did you mean 'label'"),
        (BASE.replace(", label: l", ""), "datasets.a.label: this key is missing"),
        (BASE + "seed: many", "seed: the value should be a valid integer"),
        (BASE + "seed: 1\nseed: 2", "line 4: the key 'seed' stands twice"),
        (BASE + "\tseed: 1", "line 3"),
        (BASE + "select_by: f1", "select_by.*macro_f1"),
        (BASE + "split: {train: 0.5}", "add up to 0.7"),
        (BASE + "split: {by: group}", "`group` names no column"),
        (BASE + "baseline: {features: bow, learner: logistc}", "baseline.learner.*Did you mean 'logistic'"),
        (BASE + "baseline: {features: bag, learner: svm}", "defines no 'bag'"),
        (
            BASE + "baseline: {features: bow, learner: svm, grid: {C: []}}",
            "baseline.grid.C: the grid is empty",
        ),
        (BASE + "baseline: {features: bow, learner: svm, grid: {C: [0]}}", "grid.C.*greater than 0"),
        (BASE + "baseline: {features: bow, learner: svm, params: {alpha: 1}}", "params.alpha: unknown key"),
        (BASE + "baseline: {features: minilm, learner: naive_bayes}", "needs counts"),
        (BASE + "baseline: {features: bow, learner: svm, start_from: m.npz}", "only an online learner"),
        (
            BASE + "baseline: {features: bow, learner: LinearSVC, params: {los: x}}",
            "no parameter 'los'. Did you mean 'loss'",
        ),
        (BASE + "baseline: {features: bow, learner: SVC}", "name a linear classifier"),
        (BASE.replace("label: l", "label: l, language: english"), "no language 'english'"),
        (BASE.replace("label: l", "label: T"), "gives the answer away"),
        (BASE.replace("  a:", "  ../a:"), "cannot name a folder"),
    ],
)
def test_a_fault_is_named_with_its_key(load, text, message):
    with pytest.raises(InputError, match=f"config.yaml.*{message}"):
        load(text)
