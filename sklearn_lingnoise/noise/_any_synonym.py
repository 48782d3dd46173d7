"""The attack's default substitutes: every WordNet synonym of a word as written, with no parse."""

import functools
import re

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from .._packed_text import decode
from ..linguistics._inflection import copy_case, possible_tags
from ._choices import ChoicePlan, Site, sites_record
from ._sampler import Corpus
from ._substitution import FUNCTION_WORDS, SiteFinder
from ._wordnet import WordNetNoise
from ._words import find_words

_PARTS = re.compile(r"(?<!['’])\b[^\W\d_]{3,}\b(?!['’]t)")  # of a word with hyphens or a clitic


def any_synonym_plan(corpus: Corpus) -> ChoicePlan:
    """Offer each word its synonyms in any part of speech, keeping negation, polarity and names."""
    guarded = WordNetNoise.as_published(keep_negation=True, keep_polarity=True, language_model=None)
    finder = SiteFinder(guarded)

    @functools.cache
    def options(written: str) -> list[str]:
        word = written.lower()
        if word in ENGLISH_STOP_WORDS or word in FUNCTION_WORDS:
            return []
        found = (option for tag in possible_tags(word) for option in finder.substitutes(word, tag))
        return [copy_case(written, option) for option in dict.fromkeys(found)]

    joined, offsets = decode(corpus.packed.codes), corpus.packed.bounds.tolist()
    sites: list[list[Site]] = [[] for _ in corpus.texts]
    for start, end, row in zip(
        *(array.tolist() for array in find_words(corpus.packed, True)), strict=True
    ):
        for part in _PARTS.finditer(joined, start, end):
            found = options(part[0])
            sites[row].append(
                Site(
                    part.start() - offsets[row], part.end() - offsets[row], found, [1] * len(found)
                )
            )
    return ChoicePlan(corpus, [sites_record(row) for row in sites], alpha=0)
