from unittest.mock import patch

import pytest
import yaml
from support import ROOT, call, tickets, write_csv

from textsweep import InputError
from textsweep.project.plan import Plan
from textsweep.settings.config import parse_config
from textsweep.settings.features import ENGLISH_ENCODER, MULTILINGUAL_ENCODER

DATA = {"path": "a.csv", "text": "text", "label": "label"}
BETTER = {"encoder_svm", "encoder_logistic"}


def dataset(own=None, **sections):
    return parse_config(sections | {"datasets": {"a": DATA | (own or {})}})["a"]


def test_each_effort_adds_to_the_one_below_and_fast_needs_no_encoder():
    fast, better, best = dataset(), dataset(effort="better"), dataset({"effort": "best"})
    assert "minilm" not in fast.features
    assert better.sweeps.keys() - fast.sweeps.keys() == BETTER
    assert best.sweeps.keys() - better.sweeps.keys() == {"finetune"}


def test_the_one_line_works_in_a_released_config_and_in_one_with_features_of_its_own():
    released = yaml.safe_load((ROOT / "tests/workflow/released/config.yaml").read_text())
    [best] = parse_config(released | {"effort": "best"}).values()
    assert BETTER | {"finetune"} <= best.sweeps.keys()
    own = {
        "features": {"words": {"kind": "hashed"}},
        "baseline": {"features": "words", "learner": "svm"},
        "sweeps": None,
    }
    assert list(dataset(**own).sweeps) == ["baseline"]
    assert set(dataset(**own, effort="better").features) == {"words", "ngrams", "minilm"}


def test_sweeps_that_name_an_effort_replace_the_shipped_ones():
    sweeps = {"slow": {"features": "ngrams", "learner": "logistic", "effort": "better"}}
    assert list(dataset(sweeps=sweeps).sweeps) == ["baseline"]
    assert list(dataset(sweeps=sweeps, effort="best").sweeps) == ["baseline", "slow"]


@pytest.mark.parametrize(
    ("own", "model"),
    [
        ({}, ENGLISH_ENCODER),
        ({"language": "en"}, ENGLISH_ENCODER),
        ({"language": "zh"}, MULTILINGUAL_ENCODER),
        ({"language": "zh", "features": {"minilm": {"model": "mine"}}}, "mine"),
    ],
)
def test_the_encoder_follows_the_language_unless_one_is_named(own, model):
    assert dataset(own, effort="better").features["minilm"].model == model


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        ({"effort": "high"}, "effort: the value should be 'fast', 'better' or 'best'"),
        ({"sweeps": {"s": {"features": "ngrams", "learner": "finetune"}}}, "one set of the kind `embedding`"),
        ({"baseline": {"features": "bow", "learner": "svm", "effort": "best"}}, "runs at every effort"),
    ],
)
def test_a_wrong_effort_is_named(sections, message):
    with pytest.raises(InputError, match=message):
        dataset(**sections)


@pytest.mark.parametrize(("effort", "extra"), [("better", "embeddings"), ("best", "finetune")])
def test_a_missing_extra_is_named_before_any_job(effort, extra):
    with patch("textsweep.settings.extras.find_spec", return_value=None):
        Plan("a", dataset(), frozenset()).check_extras()
        with pytest.raises(InputError, match=rf"pip install '\.\[{extra}\]'"):
            Plan("a", dataset(effort=effort), frozenset()).check_extras()


def test_init_writes_the_effort(tmp_path):
    write_csv(tmp_path / "a.csv", tickets(30))
    call("textsweep", "init", "a.csv", "--effort", "best", cwd=tmp_path)
    assert yaml.safe_load((tmp_path / "config.yaml").read_text())["effort"] == "best"
