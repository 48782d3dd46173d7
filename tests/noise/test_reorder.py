import re
from collections import Counter

import pytest

from sklearn_lingnoise import ReorderNoise
from sklearn_lingnoise.datasets import fetch_sentences


def variants(text, **parameters):
    return set(ReorderNoise(random_state=0, **parameters).perturb([text] * 200)) - {text}


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ("front", "We left when the film ended.", "When the film ended, we left."),
        ("front", "It broke, unfortunately.", "Unfortunately, it broke."),
        ("front", "It will probably sell well.", "It probably will sell well."),
        ("postpose", "When the film ended, we left.", "We left when the film ended."),
        ("postpose", "She deftly handles the cast.", "She handles the cast deftly."),
        ("topicalise", "I love this film.", "This film, I love."),
        ("adjectives", "It is a warm, intelligent film.", "It is an intelligent, warm film."),
        ("relativise", "It was a dreary film.", "It was a film that was dreary."),
        ("relativise", "It is a film that is awful.", "It is an awful film."),
        ("relativise", "They make awful films.", "They make films that are awful."),
        ("relativise", "This dreary film drags.", "This film, which is dreary, drags."),
        ("relativise", "The talented director left.", "The director, who was talented, left."),
        ("relativise", "It is a film about grief.", "It is a film that is about grief."),
        ("particle", "She turned off the light.", "She turned the light off."),
        ("particle", "She turned the light off.", "She turned off the light."),
        ("conjuncts", "Wit and charm are rare.", "Charm and wit are rare."),
        (
            "conjuncts",
            "The cast is fine and the story is simple.",
            "The story is simple and the cast is fine.",
        ),
    ],
)
def test_each_rule(rule, text, expected):
    assert variants(text, rules=rule) == {expected}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("we left when the film ended .", "when the film ended , we left ."),
        ("we left when the film ended.", "when the film ended, we left."),
        ("WE LEFT WHEN THE FILM ENDED.", "WHEN THE FILM ENDED, WE LEFT."),
        ("IT IS A DREARY FILM.", "IT IS A FILM THAT IS DREARY."),
        ("I left when the film ended.", "When the film ended, I left."),
        ("Paris glows when the sun sets.", "When the sun sets, Paris glows."),
        ("iPods break when they fall.", "When they fall, iPods break."),
        ('"We left when the film ended."', '"When the film ended, we left."'),
        ("(When the film ended, we left.)", "(We left when the film ended.)"),
        ("  It’s slow and dull — really.  \n", "  It’s dull and slow — really.  \n"),
    ],
)
def test_the_style_of_the_input_is_kept(text, expected):
    assert variants(text) == {expected}


@pytest.mark.parametrize(
    "text",
    [
        "She turned it off.",
        "Did we leave when the film ended?",
        "It is a nuclear weapon.",
        "He is a former president.",
        "It is black and white.",
        "It is slow and\ndull.",
        "",
        "...",
    ],
)
def test_left_alone(text):
    assert not variants(text)


@pytest.mark.parametrize("keep_negation", [True, False])
def test_nothing_crosses_but(keep_negation):
    assert not variants("The cast is fine but the story is a mess.", keep_negation=keep_negation)
    assert variants("It is slow but funny and clever.", keep_negation=keep_negation) == {
        "It is slow but clever and funny."
    }
    assert variants("In the end, it is fine but it drags.", keep_negation=keep_negation) == {
        "It is fine, in the end, but it drags."
    }


@pytest.mark.parametrize(
    "text",
    [
        "It is not funny and clever.",
        "It is too long and boring.",
        "It shows them in less than saintly tones.",
        "A thriller without suspense and charm.",
        "We did not leave because it rained.",
        "we did n't leave because it rained .",
    ],
)
def test_the_scope_of_a_reversing_word_is_kept(text):
    assert not variants(text)
    assert variants(text, keep_negation=False)


def test_a_negated_clause_moves_whole_and_keeps_its_comma():
    assert variants("Because it rained, we did not leave.") == {
        "We did not leave, because it rained."
    }


def test_names_are_not_split():
    assert not variants("We watched Pride and Prejudice.")
    assert variants("We watched Pride and Prejudice.", keep_names=False) == {
        "We watched Prejudice and Pride."
    }


def test_a_protected_phrase_moves_whole_or_not_at_all():
    assert variants("We left when the film ended.", protect="the film") == {
        "When the film ended, we left."
    }
    assert not variants("It is slow and dull.", protect="slow and dull")


def test_alpha_applies_to_each_sentence():
    text = "We left when the film ended.\n\nIt was slow and dull."
    counts = Counter(ReorderNoise(alpha=0.5, random_state=0).perturb([text] * 2000))
    assert len(counts) == 4
    assert all(420 < count < 580 and "\n\n" in noisy for noisy, count in counts.items())


def test_max_variants_bounds_the_choice():
    text = "When the film ended, we praised its wit and charm."
    assert len(variants(text)) == 2
    assert len(variants(text, max_variants=1)) == 1


def test_the_order_of_rules_does_not_change_a_draw():
    texts = ["When the film ended, we praised its wit and charm."] * 20
    one, other = (
        ReorderNoise(rules=rules, random_state=0).perturb(texts)
        for rules in (["postpose", "conjuncts"], ("conjuncts", "postpose"))
    )
    assert one == other


@pytest.mark.parametrize("rules", ["fronting", [], ["front", 3]])
def test_unknown_rules_are_refused_by_fit(rules):
    with pytest.raises(ValueError, match="one or more of 'front', 'postpose'"):
        ReorderNoise(rules=rules).fit(["a text"])


def test_real_sentences_keep_their_words_on_their_side_of_but(real_data_sets):
    grammatical = set("a an that which who is are was were and".split())
    texts = fetch_sentences("mr").data[:500]
    noisy = ReorderNoise(random_state=0).perturb(texts)
    assert sum(old != new for old, new in zip(texts, noisy, strict=True)) > 225
    for pair in zip(texts, noisy, strict=True):
        old, new = ([w for w in re.findall(r"[\w'-]+", t) if w not in grammatical] for t in pair)
        assert sorted(old) == sorted(new)
        if "but" in old:
            assert sorted(old[: old.index("but")]) == sorted(new[: new.index("but")])
        assert not re.search(r", ,|  |\w,(?!\S)", pair[1]) or re.search(r", ,|  |\w,", pair[0])
