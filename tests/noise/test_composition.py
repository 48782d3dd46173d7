"""Unions, chains, noises of one's own, and looking at edits."""

import re
from collections import Counter

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils import estimator_html_repr

from sklearn_lingnoise import (
    BaseNoise,
    CompressionNoise,
    ERGNoise,
    ReorderNoise,
    StochasticUnion,
    TypoNoise,
    WordDropout,
    make_comb,
    make_stochastic_union,
    show_edits,
)
from sklearn_lingnoise._packed_text import pack
from sklearn_lingnoise.datasets import load_reviews
from sklearn_lingnoise.linguistics import _analysis
from sklearn_lingnoise.noise._articles import agree_articles, takes_an
from sklearn_lingnoise.noise._gaps import close_gaps


class Replace(BaseNoise):
    def __init__(self, old="x", new="", *, alpha=0.0, protect=None, random_state=None):
        super().__init__(alpha=alpha, protect=protect, random_state=random_state)
        self.old, self.new = old, new

    def perturb_text(self, text, rng):
        return text.replace(self.old, self.new)


def letters(**parameters):
    return StochasticUnion(
        [(new, Replace("x", new)) for new in "abc"], random_state=0, **parameters
    )


def shares(noise):
    return {text: count / 5000 for text, count in Counter(noise.perturb(["x"] * 5000)).items()}


def chained(text, *noises):
    seeded = [noise.set_params(random_state=0) for noise in noises]
    return set(make_pipeline(*seeded).fit_transform([text] * 100))


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({}, {"a": 1 / 3, "b": 1 / 3, "c": 1 / 3}),
        ({"weights": [1, 3, 0]}, {"a": 0.25, "b": 0.75}),
        ({"weights": {"c": 2}}, {"a": 0.25, "b": 0.25, "c": 0.5}),
        ({"alpha": 0.4}, {"x": 0.4, "a": 0.2, "b": 0.2, "c": 0.2}),
        ({"a": "drop", "weights": [8, 1, 1]}, {"b": 0.5, "c": 0.5}),
        ({"a": "passthrough", "weights": [8, 1, 1]}, {"x": 0.8, "b": 0.1, "c": 0.1}),
        ({"a": "drop", "b": "drop", "c": "drop"}, {"x": 1}),
        ({"a__alpha": 1, "b__new": "c"}, {"x": 1 / 3, "c": 2 / 3}),
        ({"a": letters(weights=[0, 0, 1]), "a__c__new": "d"}, dict.fromkeys("bcd", 1 / 3)),
    ],
)
def test_members_are_chosen_by_weight(parameters, expected):
    assert shares(clone(letters().set_params(**parameters))) == pytest.approx(expected, abs=0.025)


def test_the_member_is_chosen_afresh_in_each_draw():
    noisy = letters().fit_transform(["x"])
    assert {noisy.draw(number)[0] for number in range(30)} == {"a", "b", "c"}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"weights": [1, 2]}, "a number from 0 for each"),
        ({"weights": [1, -1, 1]}, "a number from 0 for each"),
        ({"weights": [0, 0, 0]}, "above 0"),
        ({"weights": {"d": 1}}, r"\['d'\]"),
        ({"a": CountVectorizer()}, "'a' must be a noise"),
        ({"a": Replace}, "'a' must be a noise"),
        ({"a__alpha": 2, "weights": [0, 1, 1]}, "'alpha' parameter of Replace"),
        ({"transformer_list": []}, "one or more"),
        ({"transformer_list": [TypoNoise()]}, "pairs"),
        ({"transformer_list": [("a", TypoNoise()), ("a", TypoNoise())]}, "not unique"),
        ({"transformer_list": [("alpha", TypoNoise())]}, "conflict"),
    ],
)
def test_a_bad_union_is_explained(parameters, message):
    with pytest.raises((TypeError, ValueError), match=message):
        letters().set_params(**parameters).fit(["x"])


def test_members_are_named_and_drawn_in_a_diagram():
    union = make_stochastic_union(TypoNoise(), TypoNoise(alpha=0), "passthrough", WordDropout())
    names = ["typonoise-1", "typonoise-2", "passthrough", "worddropout"]
    assert list(union.named_transformers) == names
    page = estimator_html_repr(make_pipeline(union, CountVectorizer()))
    assert page.count('<div class="sk-parallel-item">') == 4
    assert all(name in page for name in names)


def test_comb_has_the_papers_members():
    comb = make_comb("erg.dat", protect="iPod").named_transformers
    assert {name: m.alpha for name, m in comb.items()} == {
        "erg": 0,
        "comp": 0,
        "wn": 0.5,
        "cfit": 0.5,
    }
    assert isinstance(comb.erg, ERGNoise)
    assert {member.protect for member in comb.values()} == {"iPod"}


def test_a_search_over_comb_parses_each_text_once(empty_cache, monkeypatch):
    parsed, parse = [], _analysis._parse
    monkeypatch.setattr(_analysis, "_parse", lambda t, folder: parsed.extend(t) or parse(t, folder))
    X, y = (column[:30] for column in load_reviews(return_X_y=True))
    steps = [("noise", make_comb()), ("counts", CountVectorizer()), ("nb", MultinomialNB())]
    grid = {"noise__alpha": [0, 0.5], "noise__wn__alpha": [0, 1]}
    GridSearchCV(Pipeline(steps), grid, cv=3, error_score="raise").fit(X, y)
    assert sorted(parsed) == sorted(X)


def test_two_steps_with_one_seed_are_independent():
    steps = (Replace(old, old.upper(), alpha=0.5, random_state=0) for old in "xy")
    counts = Counter(make_pipeline(*steps).fit_transform(["x y"] * 4000))
    assert counts == pytest.approx(dict.fromkeys(["x y", "X y", "x Y", "X Y"], 1000), rel=0.1)


@pytest.mark.parametrize(
    ("text", "old", "new", "expected"),
    [
        ("It is a warm, intelligent film.", "intelligent", "clever", "It is a clever, warm film."),
        (
            "It is an intelligent, warm film.",
            "warm",
            "ardent",
            "It is an ardent, intelligent film.",
        ),
        ("When an owl called, we left.", "an owl", "a bird", "We left when a bird called."),
        (
            "We left when the film ended.",
            "film",
            "picture show",
            "When the picture show ended, we left.",
        ),
    ],
)
def test_substitutes_are_moved_and_their_articles_agree(text, old, new, expected):
    reorder = ReorderNoise(rules=["adjectives", "front", "postpose"])
    assert chained(text, Replace(old, new), reorder) == {expected}


def test_an_article_that_no_change_touches_is_not_corrected():
    text = "We left when an FBI man called."
    found = chained(text, Replace("called", "rang"), ReorderNoise(rules="front"))
    assert found == {"When an FBI man rang, we left."}


def test_compression_and_reordering_leave_a_sentence_in_either_order():
    text = "We left when an enormous dog barked."
    grammatical = {
        sentence
        for dog in ("an enormous dog", "a dog", "a dog that was enormous")
        for sentence in (f"We left when {dog} barked.", f"When {dog} barked, we left.", "We left.")
    }
    pair = ReorderNoise(), CompressionNoise(strength=3)
    assert {"When a dog barked, we left."} < chained(text, *pair) <= grammatical
    assert {"We left when a dog barked."} < chained(text, *pair[::-1]) <= grammatical


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ('an <old> "war" film', 'a "war" film'),
        ("a <very>  (old) film", "an  (old) film"),
        ('a "<very> old" film', 'an "old" film'),
        ("A <VERY> OLD FILM", "AN OLD FILM"),
        ("plan A <really> is", "plan A is"),
        ("an <old>\nfilm", "an\nfilm"),
        ("an <old>, war film", "an, war film"),
        ('an <old> "', 'an "'),
    ],
)
def test_articles_agree_across_a_deletion(marked, expected):
    text = pack([re.sub("[<>]", "", marked)])
    edits = close_gaps(text, np.array([marked.index("<")]), np.array([marked.index(">") - 1]))
    assert agree_articles(text, edits).apply(text).strings() == [expected]


def test_articles_go_by_sound():
    assert all(map(takes_an, "hour honest unusual uninspired 18 onerous urgent".split()))
    assert not any(map(takes_an, "house unique useful european one 180 utility".split()))


def test_a_noise_of_ones_own_is_checked_and_guarded():
    assert Replace("x", "").perturb(["x", "x y"]) == ["x", " y"]
    assert Replace("o", "0", protect="my iPod").perturb(["My  iPod broke"]) == ["My  iPod br0ke"]
    with pytest.raises(NotImplementedError, match="perturb_text"):
        BaseNoise().perturb(["x"])

    class Forgetful(BaseNoise):
        def perturb_text(self, text, rng):
            pass

    with pytest.raises(TypeError, match="gave None for row 0"):
        Forgetful().perturb(["x"])


def test_edits_are_shown_safely_for_the_selected_rows():
    noisy = Replace("bad", "<b>poor").fit_transform(["fine", "<i>\x1b a bad\nday"])[::-1]
    table = show_edits(noisy)
    assert list(table) == [(0, 7, 10, "bad", "<b>poor", "Replace")]
    assert str(table) == r"   0  Replace  <i>\x1b a [-bad-]{+<b>poor+}\nday"
    assert "&lt;i&gt;\x1b a <del>bad</del><ins>&lt;b&gt;poor</ins>" in table._repr_html_()
    assert str(show_edits(noisy[1:])) == "No edits."
    with pytest.raises(TypeError, match="fit_transform"):
        show_edits(list(noisy))


def test_a_long_table_is_cut_only_for_display():
    table = show_edits(letters().fit_transform(["x"] * 60))
    assert repr(table).endswith("and 10 more changed texts")
    assert len(table) == len(str(table).splitlines()) == 60
