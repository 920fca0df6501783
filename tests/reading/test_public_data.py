"""Public files as they stand, against the counts that their publishers give."""

from collections import Counter

import pytest
from support import read

NEWS = ["id", "text", "url", "publisher", "label", "story", "hostname", "timestamp"]


@pytest.mark.parametrize(
    ("name", "settings", "rows", "classes"),
    [
        ("NewsAggregatorDataset.zip", {"member": "newsCorpora.csv", "columns": NEWS}, 422_937, 4),
        ("aclImdb.tar.gz", {}, 50_000, 2),
        ("kaggle-imdb/labeledTrainData.tsv", {"text": ["review"], "label": "sentiment"}, 500, 2),
        ("banking77/train.csv", {"label": "category"}, 10_003, 77),
        ("trec/train.tsv", {}, 5452, 6),
        ("thucnews/dev.txt", {"columns": ["text", "label"]}, 10_000, 10),
        ("tnews/train_few_all.json", {"text": ["sentence"]}, 1185, 15),
    ],
)
def test_rows_and_classes(data, name, settings, rows, classes):
    labels = [label for _, label in read(data / name, **settings)]
    assert (len(labels), len(set(labels))) == (rows, classes)


def test_both_sms_files_give_747_spam(data):
    plain = read(data / "sms-spam/SMSSpamCollection", columns=["label", "text"])
    kaggle = read(data / "sms-spam/spam.csv", text=["v2"], label="v1", encoding="latin-1")
    assert Counter(label for _, label in plain) == {"ham": 4827, "spam": 747}
    assert Counter(label for _, label in kaggle) == {"ham": 4825, "spam": 747}


@pytest.mark.parametrize(
    ("name", "settings", "rows", "labels"),
    [
        ("cooking/cooking.stackexchange.txt", {}, 15_404, 736),
        (
            "goemotions",
            {"columns": ["text", "label", "id"], "label_separator": ","},
            43_410 + 5426 + 5427,
            28,
        ),
        ("nlupp/banking-*", {"label": "intents"}, 1657 + 414, 48),
        ("nlupp/hotels-*", {"label": "intents"}, 812 + 197, 40),
    ],
)
def test_rows_with_several_labels(data, name, settings, rows, labels):
    found = read(data / name, **settings)
    assert (len(found), len({label for row in found for label in row[1:]})) == (rows, labels)
