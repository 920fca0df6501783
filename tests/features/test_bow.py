import pytest
import spacy
from nltk.stem.snowball import SnowballStemmer
from sklearn.feature_extraction.text import CountVectorizer
from support import tickets

from textsweep.features.bow import Encoder
from textsweep.features.stems import Stems
from textsweep.settings.features import Bow


def test_tokens_are_spacys_lower_cased_and_stemmed():
    texts = ["U.S. stocks didn't rise (again), Apple's CEO says.", "Running e-mails cost $5.20!"]
    split, stem = spacy.blank("en"), SnowballStemmer("english").stem
    assert list(Encoder.tokenize(Bow(), texts)) == [
        " ".join(stem(token.lower_) for token in split(text)) for text in texts
    ]


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("de", "Die Häuser", "die haus"),
        ("ja", "日本です", "日 本 で す"),
        ("th", "ดีมาก", "ดี ม า ก"),
        ("ko", "좋은 영화", "좋은 영화"),
        ("hi", "हिन्दी\u00a0भाषा", "हिन्दी भाषा"),
    ],
)
def test_every_language_runs(language, text, tokens):
    assert list(Encoder.tokenize(Bow(language=language), [text])) == [tokens]


def test_the_vocabulary_has_bounds_and_bigrams_come_from_all_tokens():
    settings = Bow(min_count=2, max_count=3, bigram_min_count=2)
    blocks = [Encoder.tokenize(settings, texts) for texts in (["x y x", "x y z"], ["y w", "", "x z"])]
    encoder = Encoder.fit(settings, blocks)
    assert (encoder.vocabulary, encoder.bigrams) == (["y", "z"], ["x y"])


def test_counts_equal_scikit_learns():
    settings = Bow()
    tokens = Encoder.tokenize(settings, [text for text, _ in tickets(300)] + ["", "unseen"])
    encoder = Encoder.fit(settings, [tokens[:200]])
    reference = CountVectorizer(
        vocabulary=encoder.vocabulary + encoder.bigrams, token_pattern=r"\S+", ngram_range=(1, 2)
    )
    assert encoder.bigrams
    assert (encoder.transform(tokens).to_scipy() != reference.transform(tokens)).nnz == 0


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("ar", "كتابه كتبوا مدرستهم يكتبون"),
        ("de", "Häuser z.B. gehen's"),
        ("fr", "l'école mangeaient"),
        ("ru", "книгами шли"),
    ],
)
def test_a_words_stems_do_not_depend_on_earlier_words(language, words):
    alone = {word: Stems(language).lines([word]) for word in words.split()}
    for order in words.split(), words.split()[::-1]:
        stems = Stems(language)
        assert {word: stems.lines([word]) for word in order} == alone
