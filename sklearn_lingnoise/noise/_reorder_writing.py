"""Writing a sentence out in a new order, with its spacing, capitals and articles repaired."""

import re

from ..linguistics._reordering import ENDINGS, Order, Sentence
from ._articles import takes_an

_LOOSE_MARK = re.compile(r"\w ['\"]? ?[,.;!?](?!\S)")
_TIGHT_MARK = re.compile(r"\w[,.;!?](?!\S)")
_OPENERS = frozenset('" “ ( ['.split())
_CLOSERS = ENDINGS | frozenset(', " ” ]'.split())


def is_pretokenised(text: str) -> bool:
    """Tell whether a text sets its punctuation off with spaces."""
    loose = len(_LOOSE_MARK.findall(text))
    return loose > 0 and loose >= len(_TIGHT_MARK.findall(text))


def write(sentence: Sentence, order: Order, *, pretokenised: bool) -> str:
    """Return the sentence in a new order. Tokens that stay together keep their spacing."""
    shouted = sentence.text.isupper()
    words = [
        sentence.written[item] if isinstance(item, int) else item.upper() if shouted else item
        for item in order
    ]
    _agree_articles(sentence, order, words)
    if not shouted:
        _move_capital(sentence, order, words)
    pieces = [words[0]]
    for before, item, word in zip(order, order[1:], words[1:], strict=False):
        pieces += (_gap(sentence, before, item, pretokenised), word)
    return "".join(pieces)


def _gap(sentence: Sentence, before: int | str, item: int | str, pretokenised: bool) -> str:
    """Return the space between two items. A mark keeps the spacing that it had."""
    if isinstance(item, str):
        return "" if item == "," and not pretokenised else " "
    if item - 1 == before or (item > 0 and sentence.words[item] in _CLOSERS):
        return sentence.gaps[item - 1]
    if (
        isinstance(before, int)
        and sentence.words[before] in _OPENERS
        and before + 1 in sentence.tokens
    ):
        return sentence.gaps[before]
    return " "


def _agree_articles(sentence: Sentence, order: Order, words: list[str]) -> None:
    for place, item in enumerate(order[:-1]):
        if (
            isinstance(item, int)
            and sentence.words[item] in ("a", "an")
            and sentence.tags[item] == "DT"
            and order[place + 1] != item + 1
        ):
            ending = "N" if sentence.text.isupper() else "n"
            words[place] = words[place][0] + ending * takes_an(words[place + 1])


def _move_capital(sentence: Sentence, order: Order, words: list[str]) -> None:
    first = sentence.first_word
    if order[first] == first or sentence.written[first] == sentence.written[first].lower():
        return
    if words[first].islower():  # not "iPod"
        words[first] = words[first][0].upper() + words[first][1:]
    old = sentence.written[first]
    acronym = len(old) > 1 and old.isupper()
    if not (sentence.is_name(first) or acronym or old == "I"):
        place = order.index(first)
        words[place] = words[place].lower()
