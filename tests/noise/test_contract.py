"""What every noise promises."""

import json
import os
import pickle
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import estimator_checks

from sklearn_lingnoise import (
    BaseNoise,
    CompressionNoise,
    CounterFittedNoise,
    ERGNoise,
    NoisyTexts,
    ReorderNoise,
    StochasticUnion,
    TypoNoise,
    WordDropout,
    WordNetNoise,
    make_comb,
    make_stochastic_union,
    show_edits,
)
from sklearn_lingnoise.datasets import load_reviews
from sklearn_lingnoise.linguistics import MEANING_REVERSERS, _analysis

# The stand-in for ACE has recordings of the first three.
TEXTS = ["The cat sat on the mat.", "This movie is great.", "Open the door!"] * 8
TEXTS += load_reviews().data[:24]
LABELS = [0, 1] * 24


class Shout(BaseNoise):
    def perturb_text(self, text, rng):
        words = text.split(" ")
        place = rng.integers(len(words))
        return " ".join([*words[:place], words[place].upper(), *words[place + 1 :]])


def union(**parameters):
    members = TypoNoise(alpha=0.5), CompressionNoise(), WordNetNoise()
    return make_stochastic_union(*members, **parameters)


SUBSTITUTING = {"wordnet": WordNetNoise, "counter-fitted": CounterFittedNoise}
GRAMMATICAL = SUBSTITUTING | {
    "compression": CompressionNoise,
    "reorder": ReorderNoise,
    "comb": make_comb,
}
BUILT_IN = GRAMMATICAL | {"dropout": WordDropout, "typo": TypoNoise, "union": union}
NOISES = BUILT_IN | {"own": Shout}


def over(noises):
    return pytest.mark.parametrize("make", noises.values(), ids=noises)


@pytest.fixture(scope="module")
def erg(shared_data, tmp_path_factory):
    grammar, executable, log = map(tmp_path_factory.mktemp("ace").joinpath, ("erg", "ace", "log"))
    exchanges = shared_data / "ace" / "exchanges.jsonl.gz"
    recorded = {"exchanges": str(exchanges), "log": str(log), "faults": [], "renamed": {}}
    grammar.write_text(json.dumps(recorded))
    command = shlex.join(
        [sys.executable, "-IS", str(Path(__file__).parents[1] / "ace_stand_in.py")]
    )
    executable.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    executable.chmod(0o755)
    return ERGNoise(grammar, executable=executable)


@pytest.fixture(params=[*NOISES, "erg"])
def noise(request):
    made = request.getfixturevalue("erg") if request.param == "erg" else NOISES[request.param]()
    return clone(made).set_params(alpha=0.3, random_state=3)


def protecting(noise, protect):
    members = (
        dict(noise.transformer_list).values() if isinstance(noise, StochasticUnion) else [noise]
    )
    for member in members:
        member.set_params(protect=protect)
    return noise


def variants(make, text, **parameters):
    return set(make(alpha=0, random_state=0, **parameters).perturb([text] * 200))


def test_noise_is_for_training_only(noise):
    noisy = noise.fit_transform(TEXTS, LABELS)
    assert isinstance(noisy, NoisyTexts)
    assert noise.transform(TEXTS) == noisy.clean == TEXTS
    unfitted = clone(noise).perturb(TEXTS)
    assert type(unfitted) is list
    assert {type(text) for text in unfitted} == {str}
    assert unfitted == list(noisy) == noisy.draw(0) != TEXTS
    assert noise.set_params(alpha=1).perturb(TEXTS) == TEXTS


def test_a_draw_depends_on_its_number_and_the_seed_only(noise):
    noisy = noise.fit_transform(TEXTS)
    draws = [noisy.draw(number) for number in range(4)]
    assert len(set(map(tuple, draws))) == 4
    assert noise.fit_transform(TEXTS).draw(3) == draws[3]
    assert noise.perturb(TEXTS, random_state=4) != draws[0]
    assert noise.perturb(TEXTS, random_state=3) == draws[0]
    noise.set_params(random_state=None)
    assert noise.perturb(TEXTS) != noise.perturb(TEXTS)


@pytest.mark.parametrize("generator", [np.random.RandomState, np.random.default_rng])
def test_a_generator_seeds_and_advances(generator):
    noise = TypoNoise(random_state=generator(0))
    first = noise.perturb(TEXTS)
    assert noise.perturb(TEXTS) != first == TypoNoise(random_state=generator(0)).perturb(TEXTS)


def test_global_generators_are_left_alone(noise):
    def states():
        return random.getstate(), pickle.dumps(np.random.get_state())  # noqa: NPY002

    before = states()
    noise.set_params(random_state=None).perturb(TEXTS)
    assert states() == before


def test_draws_are_the_same_in_another_process_with_another_hash_seed_and_no_cache():
    script = (
        "import json, pickle, sys; noises, texts = pickle.load(sys.stdin.buffer);"
        "print(json.dumps([noise.fit_transform(texts).draw(2) for noise in noises]))"
    )
    protect = {"movie", "the mat", "door"}
    noises = [protecting(make(alpha=0.3, random_state=3), protect) for make in BUILT_IN.values()]
    other = subprocess.run(
        [sys.executable, "-c", script],
        input=pickle.dumps((noises, TEXTS)),
        env=os.environ | {"PYTHONHASHSEED": "12345", "SKLEARN_LINGNOISE_CACHE_MB": "0"},
        stdout=subprocess.PIPE,
        check=True,
    )
    assert json.loads(other.stdout) == [noise.fit_transform(TEXTS).draw(2) for noise in noises]


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (WordNetNoise.as_published, "The movie."),
        (CounterFittedNoise, "The movie."),
        (WordDropout, "Not bad."),
        (TypoNoise, "Not bad."),
        (Shout, "bad"),
        (ReorderNoise, "We left when the film ended."),
        (lambda **p: CompressionNoise(strength=100, **p), "In the end, we left."),
        (lambda **p: make_stochastic_union(Shout(), TypoNoise(alpha=0), **p), "bad"),
    ],
)
@pytest.mark.parametrize("alpha", [0, 0.3, 0.95])
def test_alpha_is_the_chance_that_a_unit_is_left_alone(make, text, alpha):
    noisy = make(alpha=alpha, random_state=0).perturb([text] * 5000)
    assert noisy.count(text) / 5000 == pytest.approx(alpha, abs=0.02 if alpha else 0)


@over({"dropout": WordDropout, "typo": TypoNoise})
def test_words_are_changed_independently_and_not_to_a_count(make):
    words = {"red", "green", "blue"}
    noisy = make(alpha=0.5, random_state=0).perturb(["not red green blue"] * 5000)
    shares = np.bincount([len(words & set(text.split())) for text in noisy]) / 5000
    assert shares == pytest.approx([1 / 8, 3 / 8, 3 / 8, 1 / 8], abs=0.02)


def test_every_container_gives_the_same_draw(noise):
    expected = noise.perturb(TEXTS)
    for X in (
        tuple(TEXTS),
        np.array(TEXTS),
        np.array(TEXTS, object)[:, None],
        pd.Series(TEXTS, index=range(len(TEXTS), 0, -1)),
        pd.Series(TEXTS, dtype="category"),
        pd.DataFrame({"text": TEXTS}),
        pl.Series(TEXTS),
        pl.DataFrame({"text": TEXTS}),
    ):
        assert noise.perturb(X) == expected
        assert noise.transform(X) == TEXTS
    assert noise.perturb([]) == []


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ("superb", "wrap it in a list"),
        (None, "not NoneType"),
        ({"a", "b"}, "not set"),
        (["fine", None], "Row 1 .* None"),
        (["fine", "good", b"bad"], "Row 2 .*bytes"),
        (pd.Series(["fine", np.nan]), "Row 1 .* nan"),
        (pl.Series(["fine", None]), "Row 1 .* None"),
        (pd.DataFrame({"text": ["a"], "label": ["b"]}), "one column"),
        (["fine", "x" * 100_001], "Row 1 has 100,001 characters"),
    ],
    ids=range(9),
)
def test_bad_input_is_named(X, message):
    for make in NOISES.values():
        for method in ("fit", "fit_transform", "transform", "perturb"):
            with pytest.raises((TypeError, ValueError), match=message):
                getattr(make(), method)(X)


def test_bad_parameters_are_named(noise):
    for name, value in [("alpha", 1.5), ("alpha", np.nan), ("alpha", "0"), ("random_state", -1)]:
        for method in ("fit", "fit_transform", "perturb"):
            with pytest.raises(ValueError, match=name):
                getattr(clone(noise).set_params(**{name: value}), method)(TEXTS)
    with pytest.raises(TypeError, match="protect takes strings"):
        protecting(noise, ["fine", 3]).fit(TEXTS)


def test_scikit_learns_checks_that_need_no_numbers(noise):
    for check in (
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_estimator_tags_renamed,
        estimator_checks.check_valid_tag_types,
        estimator_checks.check_mixin_order,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ):
        check(type(noise).__name__, noise)


def test_clones_and_pickles_draw_alike_and_fitting_changes_nothing(noise):
    state, X = repr(vars(noise)), list(TEXTS)
    noisy = noise.fit(X).fit_transform(X)
    assert (repr(vars(noise)), X) == (state, TEXTS)
    expected = noisy.draw(2)
    assert clone(noise).fit_transform(X).draw(2) == expected
    assert pickle.loads(pickle.dumps(noise)).fit_transform(X).draw(2) == expected
    X.clear()
    noise.set_params(alpha=1)
    assert pickle.loads(pickle.dumps(noisy)).draw(2) == noisy.draw(2) == expected


def test_a_pipeline_trains_on_noise_and_predicts_on_clean_text(noise):
    pipe = make_pipeline(noise, CountVectorizer(), LogisticRegression()).fit(TEXTS, LABELS)
    plain = clone(pipe[1:]).fit(noise.perturb(TEXTS), LABELS)
    np.testing.assert_allclose(pipe.predict_proba(TEXTS), plain.predict_proba(TEXTS))


def test_draws_survive_memory_and_set_output(noise, tmp_path):
    steps = [("first", noise), ("second", TypoNoise(random_state=0)), ("last", "passthrough")]
    expected = Pipeline(steps).fit_transform(TEXTS).draw(5)
    for _ in ("stored", "loaded"):
        pipe = Pipeline(steps, memory=str(tmp_path)).set_output(transform="pandas")
        assert pipe.fit_transform(pd.Series(TEXTS)).draw(5) == expected
    assert pipe.transform(TEXTS) == TEXTS


def test_selected_rows_keep_their_draws(noise):
    noisy = noise.fit_transform(TEXTS)
    train, _, rows, _ = train_test_split(noisy, np.arange(len(TEXTS)), random_state=0)
    assert train.draw(3) == np.array(noisy.draw(3))[rows].tolist()
    assert train[1:3].clean == [TEXTS[row] for row in rows[1:3]]
    assert train[-1] == noisy[rows[-1]]
    assert noisy[np.array(LABELS, bool)].draw(1) == noisy.draw(1)[1::2]
    assert np.asarray(train).tolist() == list(train)
    assert TypoNoise(alpha=0.5).fit_transform(train).clean == train.clean
    with pytest.raises(TypeError):
        noisy[0] = "another"
    with pytest.raises(ValueError, match="numbered from 0"):
        noisy.draw(-1)


def replayed(noisy, draw):
    texts = noisy.clean
    for marked in show_edits(noisy, draw).texts:
        text = texts[marked.row]
        for edit in reversed(marked.edits):
            assert text[edit.start : edit.end] == edit.before
            text = text[: edit.start] + edit.after + text[edit.end :]
        texts[marked.row] = text
    return texts


def test_chains_work_in_both_orders_and_nothing_changes_outside_the_edits(noise, monkeypatch):
    others = WordNetNoise(), ReorderNoise(), CompressionNoise(), WordDropout(), TypoNoise(), Shout()
    chains = [
        make_pipeline(*pair).fit_transform(TEXTS)
        for other in others
        for pair in [(noise, other.set_params(random_state=3)), (other, noise)]
    ]
    monkeypatch.setattr(_analysis, "cached_records", None)  # drawing may not parse
    for noisy in chains:
        assert noisy.clean == TEXTS
        assert replayed(noisy, 1) == noisy.draw(1) != noisy.draw(2)


def test_protected_words_stay_in_any_container(noise):
    words = ["the mat", "MOVIE", "door"]
    expected = protecting(noise, words).perturb(TEXTS)
    for clean, noisy in zip(TEXTS, expected, strict=True):
        assert all(noisy.count(word) >= clean.count(word) for word in map(str.lower, words))
    for protect in (np.array(words), pd.Series(words), frozenset(words)):
        assert protecting(noise, protect).perturb(TEXTS) == expected


PIECES = st.one_of(
    st.sampled_from(
        [
            *"a an An the not n't 's but and , . ! ( ) \" ’ - movie GREAT old <tag> İß ǅ".split(),
            *["\n", "\r\n", "\t", "\0", "\ud800", "\ufeff", "\u2028", "e\u0301", "👍🏽", ""],
            *["We left when an enormous dog barked", "it is a warm, intelligent film"],
        ]
    ),
    st.text(st.characters(), max_size=5),
)
TEXT = st.builds(str.join, st.sampled_from([" ", " ", "", "  "]), st.lists(PIECES, max_size=10))


def check_any_texts(noises, texts):
    protect = ["<tag>", re.compile("[0-9]+")]
    chain = make_pipeline(*(protecting(noise, protect) for noise in noises))
    noisy = chain.fit_transform(texts)
    assert list(noisy) == list(clone(chain).fit_transform(texts)) == replayed(noisy, 0)
    for clean, text in zip(texts, noisy, strict=True):
        assert bool(text.strip()) == bool(clean.strip())
        assert text.count("<tag>") == clean.count("<tag>")
        assert sorted(re.findall("[0-9]", text)) == sorted(re.findall("[0-9]", clean))


@over(NOISES)
@settings(max_examples=25)
@given(texts=st.lists(TEXT, max_size=4), seed=st.integers(0, 9))
def test_any_text(make, texts, seed):
    assert make(alpha=1).perturb(texts) == texts
    check_any_texts([make(alpha=0, random_state=seed)], texts * 3)


@settings(max_examples=120)
@given(st.lists(TEXT, max_size=3), st.lists(st.sampled_from(list(NOISES)), min_size=2, max_size=4))
def test_any_text_through_any_chain(texts, names):
    check_any_texts([NOISES[name](alpha=0.3, random_state=0) for name in names], texts * 5)


# Faults that users of other augmentation libraries report.


@over(SUBSTITUTING | {"typo": TypoNoise, "published": WordNetNoise.as_published})
@pytest.mark.parametrize(
    "template",
    [
        "We couldn't {} O'Brien's {} {} !|finish long film",
        "{}:\t{} {}\n\n{}:  {} {}|Pros quiet fan Cons weak hinge",
        "  a  {}   {} |slow film",
        "{} {} at https://example.org/good/movie for $12.50|Great movie",
    ],
)
def test_all_but_the_changed_words_stays_byte_for_byte(make, template):
    frame, words = template.split("|")
    found = variants(make, frame.format(*words.split()))
    pattern = re.escape(frame).replace(r"\{\}", "[A-Za-z][A-Za-z' .-]*")
    if make is TypoNoise:  # which also mistypes function words
        pattern = re.sub(r"\b(We|a|at|for)\b", r"\\w+", pattern)
    pattern = pattern.replace(r"\ a\ ", r"\ an?\ ")
    assert [text for text in found if not re.fullmatch(pattern, text)] == []


@over({"published": WordNetNoise.as_published, "counter-fitted": CounterFittedNoise})
def test_substitutes_take_the_case_and_function_words_stay(make):
    found = variants(make, "Terrible ending, but the U.K. cast is GREAT.")
    assert not any(text.startswith("Terrible") or "GREAT." in text for text in found)
    for text in found:
        assert re.fullmatch(r"[A-Z][a-z -]+, but the U\.K\. [a-z -]+ is [A-Z -]+\.", text)
    assert {text.split()[0] for text in variants(make, "An awful plot")} <= {"A", "An"}


def test_substitutes_are_inflected():
    found = variants(WordNetNoise.as_published, "She was running faster")
    assert len(found) > 1
    assert all(re.match(r"She was \w+ing ", text) for text in found)


@over(BUILT_IN)
def test_odd_rows_stay_rows(make):
    noisy = make(alpha=0).perturb(["fine acting", "", "zzqx", "  a  slow   film ", " \n", "42"])
    assert (len(noisy), noisy[1], noisy[4:]) == (6, "", [" \n", "42"])
    assert re.fullmatch(r"  \S.*\S? ", noisy[3])


def test_dropout_leaves_a_word():
    assert WordDropout(alpha=0).perturb(["superb"]) == ["superb"]
    assert variants(WordDropout, "quite superb") == {"quite", "superb"}


@over(GRAMMATICAL)
def test_unknown_words_stay(make):
    assert variants(make, "blorp blorp blorp") == {"blorp blorp blorp"}


@over(NOISES)
def test_placeholders_stay(make):
    noise = protecting(make(alpha=0, random_state=0), ["[order]", re.compile(r"<\w+>")])
    for text in noise.perturb(["Send [order] to <name> today"] * 100):
        assert "[order]" in text
        assert "<name>" in text


@over(BUILT_IN)
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("It's not bad", r"\bnot\b"),
        ("it does n't work .", r" n't\b|^n't"),
        ("It hardly works", r"\bhardly\b"),
        ("It is too long", r"\btoo\b"),
        ("A thriller without suspense", r"\bwithout\b"),
        ("The cast is fine but the story is a mess", r"\bbut\b"),
        ("Bill Gates and Will Smith", "Bill Gates.*Will Smith"),
        ("An awful film", "^(?!.*(awesome|amazing))"),
    ],
)
def test_labels_and_names_stay_true(make, text, kept):
    assert [noisy for noisy in variants(make, text) if not re.search(kept, noisy)] == []


@over({name: GRAMMATICAL[name] for name in ("compression", "reorder")})
def test_the_but_clause_stays_second(make):
    for text in variants(make, "The cast is fine but the story is a mess"):
        assert re.search("cast.* but .*story", text)


@over(BUILT_IN)
def test_no_reverser_comes_or_goes_in_real_reviews(make):
    def reversers(text):
        return sorted(w for w in re.findall(r"[\w']+", text.lower()) if w in MEANING_REVERSERS)

    texts = [text for text in load_reviews().data if reversers(text)][:40] * 5
    noisy = make(alpha=0, random_state=0).perturb(texts)
    assert noisy != texts
    assert list(map(reversers, noisy)) == list(map(reversers, texts))


@over({"dropout": WordDropout, "typo": TypoNoise})
def test_guards_can_be_turned_off(make):
    text = "not for Anna, 5"
    assert not any("not" in t.split() for t in variants(make, text, keep_negation=False))
    assert not any("Anna," in t.split() for t in variants(make, text, keep_names=False))


def test_word_noises_load_neither_spacy_nor_torch():
    script = (
        "import sys; from sklearn_lingnoise import TypoNoise, WordDropout;"
        "TypoNoise().perturb(WordDropout().perturb(['a b']));"
        "print({'spacy', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
