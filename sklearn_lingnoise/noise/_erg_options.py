"""From a text to its sentences, and from their realisations to the paraphrases worth drawing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..linguistics._analysis import Analysis
from ..linguistics._erg import Realisations
from ..linguistics._reversers import MEANING_REVERSERS
from ._erg_style import Style, word_keys

_SENTENCE_END = re.compile(r"[.!?…][\"”’')\] ]*\Z")
_FORM_OF_NOT = re.compile(r"cannot|\w+n'?t")


class Sentence(NamedTuple):
    """A sentence, where it starts in its text, and the words of its names."""

    start: int
    text: str
    names: tuple[str, ...]


def sentences(analysis: Analysis) -> Iterator[Sentence]:
    """Yield spaCy's sentences, joined where nothing in the text parts them."""
    text, starts, ends = analysis.text, analysis.starts, analysis.ends
    first = reach = 0
    spanned = _arc_reach(analysis.heads)
    for token, end in enumerate(ends):
        reach = max(reach, spanned[token])
        if token + 1 < len(ends):
            gap = text[end : starts[token + 1]]
            marked = "\n" in gap or (gap and _SENTENCE_END.search(text, max(0, end - 8), end))
            if not (gap.count("\n") > 1 or (marked and reach <= token)):
                continue
        tokens = range(first, token + 1)
        names = " ".join(analysis.words[k] for k in tokens if analysis.tags[k].startswith("NNP"))
        yield Sentence(starts[first], text[starts[first] : end], word_keys(names))
        first = token + 1


def _arc_reach(heads: list[int]) -> list[int]:
    """For each token, the last token that an arc joins it to."""
    reach = list(heads)
    for token, head in enumerate(heads):
        reach[head] = max(reach[head], token)
    return reach


class Guards(NamedTuple):
    """What a paraphrase must keep of its sentence."""

    keep_negation: bool
    keep_contrast: bool
    keep_names: bool

    def allow(self, old: Sequence[str], new: Sequence[str], names: Sequence[str]) -> bool:
        """Tell whether the words ``new`` may replace the words ``old``."""
        if self.keep_negation and _reversers(old) != _reversers(new):
            return False
        if self.keep_contrast and _crosses_but(old, new):
            return False
        lost = _stems(old) - _stems(new)
        return not (self.keep_names and lost & _stems(names))


def paraphrases(
    sentence: Sentence, realisations: Realisations, style: Style, guards: Guards
) -> list[str]:
    """Return one realisation for each sequence of words other than the sentence's own."""
    old = word_keys(sentence.text)
    found: dict[tuple[str, ...], str] = {}
    # Of variants that differ only in punctuation, the one with the fewest commas stands for all.
    for surface in sorted(realisations.surfaces, key=lambda surface: surface.count(",")):
        if styled := style.apply(surface, realisations.unknown_words):
            new = word_keys(styled)
            if new and new != old and new not in found and guards.allow(old, new, sentence.names):
                found[new] = styled
    return list(found.values())


def _stems(words: Sequence[str]) -> set[str]:
    return {word.partition("'")[0] for word in words}


def _reversers(words: Sequence[str]) -> Counter[str]:
    """Count the words that reverse meaning, with "doesn't" and "cannot" as "not"."""
    plain = (word if word.endswith("n't") else word.partition("'")[0] for word in words)
    return Counter(
        "not" if _FORM_OF_NOT.fullmatch(word) else word
        for word in plain
        if word in MEANING_REVERSERS or word.endswith("n't")
    )


def _crosses_but(old: Sequence[str], new: Sequence[str]) -> bool:
    """Tell whether a "but" came or went, or a word left its side of one for another."""
    before, after = _sides(old), _sides(new)
    if len(before) != len(after):
        return True
    lost: set[str] = set()
    gained: set[str] = set()
    for was, now in zip(before, after, strict=True):
        lost |= was - now
        gained |= now - was
    return bool(lost & gained)


def _sides(words: Sequence[str]) -> list[set[str]]:
    sides: list[set[str]] = [set()]
    for word in words:
        if word == "but":
            sides.append(set())
        else:
            sides[-1].update(_reversers([word]) or [word])
    return sides
