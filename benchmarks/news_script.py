"""The peer of a whole run: one careful scikit-learn script, from the zip to the same grids, tables and plots."""

import csv
import sys
import warnings
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import spacy
from matplotlib.figure import Figure
from nltk.stem.snowball import SnowballStemmer
from sklearn.datasets import dump_svmlight_file
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import ConfusionMatrixDisplay, classification_report
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_union
from sklearn.svm import LinearSVC

warnings.simplefilter("ignore")
archive, out, threads, *publishers = sys.argv[1:]
with zipfile.ZipFile(archive).open("newsCorpora.csv") as file:
    news = pd.read_csv(
        file,
        sep="\t",
        header=None,
        usecols=[1, 3, 4],
        names=["title", "publisher", "label"],
        quoting=csv.QUOTE_NONE,
    )
news, stem = news[news.publisher.isin(publishers)], cache(SnowballStemmer("english").stem)
news["stems"] = [
    " ".join(stem(token.lower_) for token in doc) for doc in spacy.blank("en").tokenizer.pipe(news.title)
]
train, rest = train_test_split(news, test_size=0.2, stratify=news.label, random_state=0)
parts = [train, *train_test_split(rest, test_size=0.5, stratify=rest.label, random_state=0)]
labels = [part.label.to_numpy() for part in parts]

counter = CountVectorizer(tokenizer=str.split, token_pattern=None, ngram_range=(1, 2), dtype=float)
counts = [counter.fit_transform(train.stems), *(counter.transform(part.stems) for part in parts[1:])]
names, totals = counter.get_feature_names_out(), counts[0].sum(0).A1
kept = np.where([" " in name for name in names], totals >= 5, (totals >= 3) & (totals <= 299))
bow = [matrix[:, kept] for matrix in counts]
for number, matrix in enumerate(bow):
    dump_svmlight_file(
        matrix, np.unique(labels[number], return_inverse=True)[1], f"{out}/{number}.feature.txt"
    )
union = make_union(
    TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", sublinear_tf=True),
    TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), sublinear_tf=True),
).set_params(transformer_weights={"tfidfvectorizer-2": 0.6})
ngrams = [union.fit_transform(train.title), *(union.transform(part.title) for part in parts[1:])]


def sweep(name, matrices, make, values, mapper=map):
    def point(value):
        model = make(value).fit(matrices[0], labels[0])
        return [np.mean(model.predict(matrix) == own) for matrix, own in zip(matrices, labels, strict=True)]

    scores = pd.DataFrame(list(mapper(point, values)), values, ["train", "valid", "test"])
    scores.to_csv(f"{out}/{name}.tsv", sep="\t")
    (figure := Figure()).subplots().plot(scores)
    figure.savefig(f"{out}/{name}.png")


baseline = LogisticRegression(solver="newton-cg").fit(bow[0], labels[0])
for number, (matrix, own) in enumerate(zip(bow, labels, strict=True)):
    Path(out, f"{number}.txt").write_text(classification_report(own, predicted := baseline.predict(matrix)))
    ConfusionMatrixDisplay.from_predictions(own, predicted, ax=(figure := Figure()).subplots())
    figure.savefig(f"{out}/{number}.png")
for axes, weights in zip((figure := Figure((12, 4))).subplots(1, 4), baseline.coef_, strict=True):
    ends = np.argsort(weights)[np.r_[:10, -10:0]]
    axes.barh(names[kept][ends], weights[ends])
figure.savefig(f"{out}/weights.png")

warm, loose = (LogisticRegression(solver="newton-cg", warm_start=True) for _ in range(2))
sweep("regularization", bow, lambda c: warm.set_params(alpha=1 / c), np.arange(1, 51) / 10)
sweep("tolerance", bow, lambda tol: loose.set_params(tol=tol), np.geomspace(1e-1, 1e-4, 7))
sweep("naive_bayes", bow, lambda alpha: MultinomialNB(alpha=alpha), [0.01, 0.03, 0.1, 0.3, 1, 3])
with ThreadPoolExecutor(int(threads)) as pool:
    sweep("svm", bow, lambda c: LinearSVC(C=c, tol=0.1), [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1], pool.map)
    sweep("ngram_svm", ngrams, lambda c: LinearSVC(C=c, tol=0.3), np.geomspace(0.1, 16, 16), pool.map)
