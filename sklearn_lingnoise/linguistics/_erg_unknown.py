"""Words that the grammar lacks: known ones stand in for them during generation."""

import re
from typing import NamedTuple

from ._inflection import PART_OF_SPEECH, inflect, lemmatise

# The predicate holds the word as it was written, and a tagger's guess.
_UNKNOWN = re.compile(r"(?<![^\s\"])_(\S+)/([a-z]+)_u_unknown", re.IGNORECASE)

# Rare, regular words with one spelling. None begins with a vowel, so the article is always "a".
PLACEHOLDERS = {
    "n": {word: f"_{word}_n_1" for word in ("hyena", "thermostat", "cabbage", "giraffe", "walrus")},
    "v": {word: f"_{word}_v_1" for word in ("besiege", "devour")},
    "a": {word: f"_{word}_a_1" for word in ("calamitous", "luminous", "tedious")},
    "r": {"prominently": "_prominent_a_1", "cautiously": "_cautious_a_1"},
}
_TAGS = {"n": ("NN", "NNS"), "v": ("VB", "VBZ", "VBG", "VBD"), "a": ("JJ",), "r": ("RB",)}
_DEGREES = {"JJR": "more ", "RBR": "more ", "JJS": "most ", "RBS": "most "}
_PAST_TENSE_RULE = r'v_pst_olr [-\d. ]+\(\d+ \S+ [-\d. ]+\("\W*{}\b'


class _Use(NamedTuple):
    """An unknown word and its tag, and the tag of the form that is wanted."""

    word: str
    tag: str
    wanted: str


class Placeholders:
    """The placeholders of one sentence. ``mrs`` is ``None`` if there are too few."""

    def __init__(self, sentence: str, mrs: str) -> None:
        self._taken = f"{sentence} {mrs}".lower()
        self._uses: dict[str, _Use] = {}
        self.restored: set[str] = set()
        predicates = {
            unknown: self._assign(unknown[0], unknown[1].upper())
            for unknown in dict.fromkeys(_UNKNOWN.findall(mrs))
        }
        self.mrs = (
            _UNKNOWN.sub(lambda found: predicates[found.groups()], mrs)
            if all(predicates.values())
            else None
        )

    def restore(self, surface: str, derivation: str) -> str:
        """Put the unknown words back into a realisation, in the forms that it needs."""

        def original(found: re.Match[str]) -> str:
            form = found[0].lower()
            use = self._uses[form]
            # A placeholder has one form for both, but "outdid" becomes "was outdone".
            if use.wanted == "VBD" and not re.search(_PAST_TENSE_RULE.format(form), derivation):
                use = use._replace(wanted="VBN")
            self.restored.add(word := _inflected(use))
            return word

        if not self._uses:
            return surface
        return re.sub(rf"(?ai)\b(?:{'|'.join(self._uses)})\b", original, surface)

    def _assign(self, word: str, tag: str) -> str:
        """Return the predicate of a placeholder that the sentence does not use, or else ""."""
        tag = tag if tag in PART_OF_SPEECH else "NN"  # as the grammar treats foreign words
        part = PART_OF_SPEECH[tag]
        for lemma, predicate in PLACEHOLDERS[part].items():
            forms = {str(inflect(lemma, wanted)): wanted for wanted in _TAGS[part]}
            if not any(name in self._taken for name in (predicate, *forms)):
                self._taken += predicate
                for form, wanted in forms.items():
                    self._uses[form] = _Use(word, tag, tag if part in "ar" else wanted)
                    if tag in _DEGREES:
                        self._uses[_DEGREES[tag] + form] = self._uses[form]
                return predicate
        return ""


def _inflected(use: _Use) -> str:
    lemma = lemmatise(use.word, use.tag)
    wanted = inflect(lemma, use.wanted)
    # The word as written is safer than a guess, above all when its tag is wrong.
    return use.word if wanted in (None, inflect(lemma, use.tag)) else str(wanted)
