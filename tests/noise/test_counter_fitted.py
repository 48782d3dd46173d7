import numpy as np
import pytest

from sklearn_lingnoise import CounterFittedNoise
from sklearn_lingnoise.linguistics import compile_neighbours
from sklearn_lingnoise.linguistics._counter_fitting import published_constraints
from sklearn_lingnoise.linguistics._neighbours import Neighbours


def replacements(template, word, make=CounterFittedNoise, **parameters):
    """Return all that a word becomes in its place in the template."""
    before, after = template.split("_")
    context = [part.strip(" .") for part in (before, after) if part.strip(" .")]
    noise = make(alpha=0, language_model=None, protect=context, random_state=0, **parameters)
    noisy = noise.perturb([before + word + after] * 200)
    return {text.removeprefix(before).removesuffix(after) for text in noisy}


def fan(*words, step=0.05):
    """Return vectors that lie further from the first word's, the later they come."""
    return {word: [np.cos(k * step), np.sin(k * step)] for k, word in enumerate(words)}


def own(template, word, vectors, **parameters):
    plain = {"min_relatedness": None, "prefer_synonyms": False, "margin": None}
    return replacements(template, word, vectors=vectors, **plain | parameters)


@pytest.mark.parametrize(
    ("template", "word", "expected"),
    [
        ("We saw two _.", "films", "movies"),
        ("She _ it yesterday.", "bought", "purchased"),
        ("_ are long.", "Stories", "Tales"),
    ],
)
def test_substitutes_take_the_inflection_and_case(template, word, expected):
    assert replacements(template, word) == {expected}


@pytest.mark.parametrize(
    ("template", "word", "refused", "fitting"),
    [
        ("It is so _.", "boring", "bore bored boredom quickly table", "dull"),
        ("I like the _.", "color", "colour colors coloring", "hue"),
        ("I like the _.", "plow", "plough", "tractor"),
        ("I like the _.", "film", "filmmaking movies hollywood", "movie"),
        ("They _ it.", "make", "do made", "create"),
        ("It is so _.", "large", "small", "big"),
        ("It is so _.", "awful", "awesome amazing", "terrible"),
    ],
)
def test_the_nearest_words_are_passed_over_if_they_do_not_fit(template, word, refused, fitting):
    vectors = fan(word, *refused.split(), fitting)
    assert own(template, word, vectors, n_neighbours=1) == {fitting}
    unguarded = own(template, word, vectors, keep_grammar=False, keep_polarity=False)
    assert unguarded >= set(refused.split())


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        ({}, {"documentary", "movie", "battery"}),
        ({"n_neighbours": 2}, {"documentary", "movie"}),
        ({"min_similarity": 0.9}, {"documentary"}),
        ({"margin": 0.2}, {"documentary", "movie"}),
        ({"prefer_synonyms": True}, {"movie"}),
        ({"min_relatedness": 0.35}, {"documentary", "movie"}),
    ],
)
def test_each_limit_narrows_the_substitutes(limit, expected):
    vectors = fan("film", "documentary", "movie", "battery", step=0.3)
    assert own("I like the _.", "film", vectors, **limit) == expected


def test_words_that_only_share_an_antonym_are_not_swapped():
    assert "disclaim" in replacements("They _ it.", "give", min_relatedness=None)
    assert replacements("They _ it.", "give").isdisjoint({"disclaim", "refrain", "reject", "give"})


def test_no_listed_antonym_is_a_substitute(shared_data):
    table, substitutes = Neighbours(), CounterFittedNoise()._source()
    antonyms = published_constraints(shared_data / "counter_fitting")["antonyms"]
    still_near = [(one, other) for one, other in antonyms if other in table.of(one)]
    assert len(still_near) < len(antonyms) / 1000
    for one, other in still_near:
        assert all(other not in substitutes(one, tag) for tag in ("NN", "VB", "JJ", "RB"))


def test_as_published_takes_the_five_nearest_as_they_are():
    found = replacements("It is so _.", "boring", CounterFittedNoise.as_published)
    assert found == set(list(Neighbours().of("boring"))[:5])
    assert {"bore", "bored"} < found


def test_a_vector_file_and_its_table_agree_and_a_damaged_cache_is_survived(empty_cache, tmp_path):
    vectors, file = fan("film", "picture"), tmp_path / "fitted.txt"
    file.write_text("".join(f"{word} {x} {y}\n" for word, (x, y) in vectors.items()))
    table = compile_neighbours(tmp_path / "table", file)
    assert replacements("I like the _.", "film", neighbours=table) == {"picture"}
    assert replacements("I like the _.", "film", vectors=file) == {"picture"}

    (cached,) = (empty_cache / "vectors").glob("neighbours*.xz")
    cached.write_bytes(b"damaged")
    assert replacements("We like the _.", "film", vectors=file) == {"picture"}
    assert not cached.exists()


def test_a_table_and_vectors_together_are_refused():
    with pytest.raises(ValueError, match="not both"):
        CounterFittedNoise(neighbours="table", vectors="file").perturb(["a film"])
