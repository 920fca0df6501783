import pytest

from textsweep.report.names import distinctly_shortened, out_of


def test_long_labels_that_differ_in_the_middle_stay_apart():
    labels = [
        f"Customer asks about the {kind} card that was ordered last week" for kind in ("debit", "credit")
    ]
    debit, credit, short = distinctly_shortened([*labels, "refund"], 28)
    assert "debit" in debit
    assert "credit" in credit
    assert short == "refund"
    assert max(len(debit), len(credit)) <= 28


@pytest.mark.parametrize(
    ("share", "words"),
    [(0.923, "92 of 100"), (0.9962, "996 of 1,000"), (0.99999, "999 of 1,000"), (1, "100 of 100")],
)
def test_a_share_never_reads_as_all_unless_it_is(share, words):
    assert out_of(share) == words
