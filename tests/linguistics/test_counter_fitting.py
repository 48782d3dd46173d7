from itertools import pairwise

import numpy as np
import pytest

from sklearn_lingnoise.linguistics import _neighbours, compile_neighbours, counter_fit
from sklearn_lingnoise.linguistics._neighbours import Neighbours, nearest_rows
from sklearn_lingnoise.linguistics._tables import table_path

WORDS = [one + other for one in "abcdefgh" for other in "abcde"]
SYNONYMS = list(pairwise(WORDS[:13]))
ANTONYMS = list(zip(WORDS[8:20], WORDS[20:32], strict=True))


@pytest.fixture
def vectors(monkeypatch):
    monkeypatch.setattr(_neighbours, "_BLOCK", 16)  # several tiles, the last ones ragged
    return dict(zip(WORDS, np.random.default_rng(0).normal(0.7, 1, (40, 6)), strict=True))


def unit(matrix):
    return matrix / np.linalg.norm(matrix, axis=1, keepdims=True)


def cosine(fitted, one, other):
    return np.prod(fitted.unit_vectors([one, other]), axis=0).sum()


def mask(pairs):
    marked = np.zeros((40, 40), bool)
    for one, other in pairs:
        marked[WORDS.index(one), WORDS.index(other)] = True
    return marked | marked.T


@pytest.mark.parametrize("anchor", [0, 0.1])
def test_equals_a_dense_statement_of_the_method(vectors, anchor):
    start = units = unit(np.array(list(vectors.values())))
    before = start @ start.T
    near = (before >= 0.7) & ~mask(ANTONYMS) & ~np.eye(40, dtype=bool)
    for _ in range(5):
        now = units @ units.T
        unmet = [mask(ANTONYMS) & (now > -0.1), mask(SYNONYMS) & (now < 0.9)]
        unmet.append(near & (now < before - 1e-5))
        counts = np.sum(unmet, axis=(0, 2))[:, None]
        pull = np.tensordot([-0.3, 0.2, 0.1], unmet, 1) @ units / np.maximum(counts, 1)
        pull += anchor * start * (counts > 0)
        units = unit(units + pull - units * np.sum(pull * units, axis=1, keepdims=True))
    assert all(kind.any() for kind in unmet)

    settings = {"k1": 0.3, "k2": 0.2, "delta": 1.1, "gamma": 0.1, "rho": 0.3, "epochs": 5}
    fitted = counter_fit(vectors, SYNONYMS, ANTONYMS, anchor=anchor, **settings)
    np.testing.assert_allclose(fitted.unit_vectors(WORDS), units, atol=1e-4)


def test_a_neighbour_follows_a_word_that_moves_and_a_stranger_stays():
    vectors = {"big": [1, 0, 0], "huge": [1, 0.1, 0], "large": [0, 1, 0], "cat": [0, 0, 1]}
    kept, free = (counter_fit(vectors, [("big", "large")], [], k3=k3) for k3 in (0.1, 0))
    assert cosine(kept, "big", "huge") > cosine(free, "big", "huge") + 0.1
    assert kept.unit_vectors(["cat"]).tolist() == [[0, 0, 1]]


def test_order_case_repeats_conflicts_and_unknown_words_do_not_matter(vectors, tmp_path):
    untidy = [(b.upper(), a) for a, b in SYNONYMS] + SYNONYMS[:3] + ANTONYMS[:2]
    untidy += [("aa", "zzqx"), ("aa", "aa")]
    (tmp_path / "pairs").write_text("".join(f"{a}\t{b} \r\n\n" for a, b in untidy))
    np.testing.assert_array_equal(
        counter_fit(vectors, tmp_path / "pairs", iter(ANTONYMS)).matrix,
        counter_fit(vectors, SYNONYMS, ANTONYMS).matrix,
    )


def test_dropping_a_component_removes_the_widest_direction(vectors):
    stretched = {word: vector * [1, 1, 30, 1, 1, 1] for word, vector in vectors.items()}
    fitted = counter_fit(stretched, SYNONYMS, [], drop_components=1, epochs=0)
    assert np.argmin(fitted.matrix.std(axis=0)) == 2
    assert np.linalg.matrix_rank(fitted.matrix, tol=1e-3) == 5


def test_the_vocabulary_skips_words_without_a_vector(vectors):
    vocabulary = ["AB", "aa", "zero", "zzqx"]
    fitted = counter_fit(vectors | {"zero": np.zeros(6)}, SYNONYMS, [], vocabulary=vocabulary)
    assert fitted.words() == ["aa", "ab"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"synonyms": ["aa", "ab"]}, "pairs of words"),
        ({"synonyms": [("x", "y")]}, "No pair"),
        ({"synonyms": __file__}, r"line 1: expected two words"),
        ({"vocabulary": "words.txt"}, "list of words"),
        ({"vocabulary": ["aa"]}, "Fewer than two"),
        ({"k1": -1}, "k1"),
        ({"drop_components": 6}, "drop_components"),
    ],
)
def test_bad_arguments_are_named(vectors, arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        counter_fit(vectors, **{"synonyms": SYNONYMS, "antonyms": [], **arguments})


@pytest.mark.parametrize("count", [3, 100])
def test_tiled_search_equals_a_full_sort(vectors, count):
    units = unit(np.array(list(vectors.values()), np.float32))
    expected = np.argsort(-units @ units.T, axis=1)[:, 1 : count + 1]
    np.testing.assert_array_equal(nearest_rows(units, count)[0], expected)


def test_a_table_keeps_five_nearest_and_then_dictionary_forms_of_the_same_part(tmp_path):
    words = ["film", "qa", "qb", "qc", "qd", "qe", "qf", "quickly", "movies", "movie", "battery"]
    angles = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.5]
    vectors = {word: [np.cos(a), np.sin(a)] for word, a in zip(words, angles, strict=True)}
    found = Neighbours(compile_neighbours(tmp_path / "table", vectors)).of("film")
    assert list(found) == ["qa", "qb", "qc", "qd", "qe", "movie"]
    assert found["movie"] == pytest.approx(np.cos(0.9), abs=0.005)


def test_the_shipped_table_is_small_and_has_the_commonest_words():
    assert all(Neighbours().of(word) for word in ("film", "know", "book", "play"))
    assert table_path("neighbours").stat().st_size <= 3_000_000
