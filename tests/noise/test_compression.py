import json
import re

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

from sklearn_lingnoise import BaseNoise, CompressionNoise, WordNetNoise
from sklearn_lingnoise.datasets import load_reviews
from sklearn_lingnoise.linguistics import compile_compression
from sklearn_lingnoise.linguistics._compression import DeletionRates, kept_words, read_compression
from sklearn_lingnoise.linguistics._compression_guards import Subtree
from sklearn_lingnoise.linguistics._tables import table_path

ALL = 1e4  # a strength at which all that may go does
RICH = "Last year, my neighbour, a retired teacher, bought an old wooden table (a heavy one)."


def shortest(text, **parameters):
    parameters = {"keep_polarity": False, **parameters}
    return CompressionNoise(strength=ALL, random_state=0, **parameters).perturb([text])[0]


def share_changed(noise, text):
    return np.mean([new != text for new in noise.perturb([text] * 4000, random_state=0)])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (RICH, "My neighbour bought a table."),
        ("We bought apples, pears, plums, and bread.", "We bought apples and bread."),
        ("She opened the door and closed the window.", "She opened the door."),
        ("When I met the owner, a farmer, he smiled.", "He smiled."),
        ("Last year, an old car stopped.", "A car stopped."),
        ("Yesterday, iPods arrived.", "iPods arrived."),
        ('"Yesterday, the old man left." Then he slept.', '"The man left." He slept.'),
        ("it does n't work on the old phone .", "it does n't work on the phone ."),
        ("An old car stopped.\n\n\tA red  bus left.", "A car stopped.\n\n\tA  bus left."),
        ("See the new page at http://a.b/c-d, if you can.", "See the page at http://a.b/c-d."),
    ],
)
def test_what_is_left_is_a_tidy_sentence(text, expected):
    assert shortest(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The dog and the cat are in the garden.",
        "She put the book on the shelf.",
        "It relies on luck.",
        "It is both long and slow.",
        "He chose between love and money.",
        "( \ud800 ' \" ] é 😀",
        "...",
        "",
    ],
)
def test_required_parts_stay(text):
    assert shortest(text) == text


@pytest.mark.parametrize(
    ("guard", "text"),
    [
        ("keep_negation", "It hardly works"),
        ("keep_negation", "A thriller without suspense"),
        ("keep_negation", "It is not a long film."),
        ("keep_negation", "The cast is fine but the story is a mess"),
        ("keep_polarity", "It is a wonderful film."),
        ("keep_names", "We met Bill Gates and Will Smith in Paris."),
        ("keep_names", 'we saw " the big road " .'),
        ("keep_grammar", "The dog ate the bone."),
    ],
)
def test_each_guard_holds_and_can_be_turned_off(guard, text):
    assert shortest(text, **{guard: True}) == text
    assert shortest(text, **{guard: False}) != text


def test_the_verdict_stays_and_not_its_intensifier():
    assert shortest("It is a truly good film.", keep_polarity=True) == "It is a good film."


def test_no_draw_leaves_stray_punctuation():
    stray = re.compile(r"^\W*[,;:]|[,;:(]\s*[,;:.!?)]|\b(and|or)\s*([,.!?]|$)|\(\s*\)|  ")
    texts = [t for t in [RICH] * 100 + list(load_reviews().data[:300]) if not stray.search(t)]
    noisy = CompressionNoise(keep_polarity=False, random_state=0).fit_transform(texts)
    for number in range(5):
        for old, new in zip(texts, noisy.draw(number), strict=True):
            assert not stray.search(new), (old, new)
            assert new.count("(") - new.count(")") == old.count("(") - old.count(")")
            assert new.count('"') % 2 == old.count('"') % 2
            assert new[0].isupper() or not old[0].isupper() or not new[0].isalpha()


def test_subtrees_go_independently():
    noise = CompressionNoise(strength=1, keep_polarity=False, random_state=0)
    draws = noise.perturb(["The old man opened the red door."] * 4000)
    old, red = (np.array([word in draw for draw in draws]) for word in ("old", "red"))
    assert len(set(draws)) == 4
    assert (old & red).mean() == pytest.approx(old.mean() * red.mean(), abs=0.02)


def test_strength_scales_the_probability():
    once, thrice, never = (
        share_changed(CompressionNoise(strength=strength), "The red door opened.")
        for strength in (1, 3, 0)
    )
    assert never == 0 < once
    assert thrice == pytest.approx(1 - (1 - once) ** 3, abs=0.04)


def test_alpha_is_per_sentence():
    noise = CompressionNoise(alpha=0.5, strength=ALL, keep_polarity=False)
    text = "The red door opened. The blue car stopped."
    assert share_changed(noise, text) == pytest.approx(0.75, abs=0.03)


def test_neighbours_of_a_protected_word_still_go():
    assert shortest(RICH, protect="wooden") == "My neighbour bought a wooden table."


class Swap(BaseNoise):
    def perturb_text(self, text, rng):
        return text.replace("wooden", "oaken").replace("neighbour", "friend")


@pytest.mark.parametrize(
    ("protect", "expected"),
    [(None, "My friend bought a table."), ("oaken", "My friend bought an oaken table.")],
)
def test_it_follows_a_substitution(protect, expected):
    noise = CompressionNoise(strength=ALL, keep_polarity=False, protect=protect)
    assert list(make_pipeline(Swap(), noise).fit_transform([RICH])) == [expected]


def test_a_substitution_follows_it():
    steps = CompressionNoise(strength=ALL), WordNetNoise(alpha=0, random_state=0)
    [text] = make_pipeline(*steps).fit_transform(["Yesterday, movies arrived."])
    assert re.fullmatch(r"(?!Movies)[A-Z][a-z]+ [a-z ]+\.", text)


def test_own_pairs_decide_what_goes(tmp_path):
    text = "The red door opened the lock slowly."
    for name, short in [
        ("a", "The door opened the lock slowly."),
        ("b", "the red door opened the lock"),
    ]:
        counts = compile_compression(tmp_path / name, iter([(text, short)] * 500))
        noise = CompressionNoise(counts=counts, strength=1, keep_polarity=False, random_state=0)
        draws = noise.perturb([text] * 100)
        assert sum(kept_words(text, draw) == kept_words(text, short) for draw in draws) > 90


def test_rare_pairs_of_labels_lean_on_their_label():
    rates = DeletionRates(
        {"amod": {"dobj": [900, 1000], "attr": [0, 1]}, "det": {"dobj": [0, 999]}}
    )

    def rate(label, parent_label):
        return rates.of(Subtree(0, 1, 0, label, parent_label))

    assert 0.8 < rate("amod", "attr") < rate("amod", "unseen") < 0.9
    assert rate("unseen", "dobj") == pytest.approx(0.45)
    assert 0 < rate("det", "dobj") < 0.001


@pytest.mark.parametrize(
    "pairs", [[], [("Go.", "Go.")], ["ab"], [("a b", None)], [("a", "b", "c")]]
)
def test_bad_pairs_are_refused(tmp_path, pairs):
    with pytest.raises(ValueError, match=r"Pair 0|no sentence"):
        compile_compression(tmp_path / "counts", pairs)


def test_another_kind_of_table_is_refused():
    with pytest.raises(ValueError, match="not a compression table"):
        CompressionNoise(counts=table_path("polarity")).perturb(["A red door."])


def test_the_fitted_strength_matches_people(shared_data, tmp_path):
    lines = (shared_data / "compression" / "bnc.jsonl").read_bytes().splitlines()[:200]
    pairs = [(row["text"], row["summaries"][0]) for row in map(json.loads, lines)]
    counts = compile_compression(tmp_path / "counts", pairs)
    texts = [text for text, _ in pairs] * 5
    noise = CompressionNoise(counts=counts, keep_names=False, keep_polarity=False, random_state=0)
    ours, people = (
        np.mean([kept for pair in some for kept in kept_words(*pair)])
        for some in (zip(texts, noise.perturb(texts), strict=True), pairs)
    )
    assert read_compression(counts)[1] > 1
    assert ours == pytest.approx(people, abs=0.02)
