"""Nearest neighbours in counter-fitted word vectors."""

import functools
import os
import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from numbers import Integral, Real
from typing import Any, ClassVar, NamedTuple

from .._seeds import RandomState
from .._sklearn_private import Interval
from ..linguistics._inflection import PART_OF_SPEECH, inflect, lemmatise
from ..linguistics._language_models import SPHINX
from ..linguistics._neighbours import Neighbours, neighbours_among, neighbours_recipe
from ..linguistics._polarity import MAX_SHIFT, Polarity
from ..linguistics._reversers import MEANING_REVERSERS
from ..linguistics._tables import table_recipe
from ..linguistics._wordnet import WordNet
from ..resources._pipelines import DEFAULT_PIPELINE
from ..resources._vectors import VectorSource, WordVectors, load_vectors
from ._protection import Protect
from ._substitution import FUNCTION_WORDS, Substitutes, SubstitutionNoise

_VERSION = 2
_AN_INFLECTED_TAG = {"n": "NNS", "v": "VBD", "a": "JJR", "r": "RBR"}
_COMMON_SENSES = 2
_LEAST_SHARE_OF_USES = 0.2
_RESPELLING_RATIO = 0.75
# Variants that differ in too many letters for that ratio: plough, draught, cheque, gaol.
_VARIANTS = {"ough": "ow", "augh": "af", "que": "ck", "gaol": "jail"}
_VARIANT = re.compile("|".join(_VARIANTS))


class _Candidate(NamedTuple):
    form: str
    lemma: str
    cosine: float


class CounterFittedNoise(SubstitutionNoise):
    """Replace words by neighbours in counter-fitted vectors, weighted by a language model.

    Counter-fitting (Mrkšić et al. 2016) moves synonyms together and antonyms apart. This noise
    reaches more words than :class:`WordNetNoise`, and is looser: where a word has no synonym, it
    gets a related word. :meth:`as_published` gives the setting of Li, Cohn and Baldwin (2017).

    Parameters
    ----------
    alpha : float, default=0.5
        The probability that an eligible word is left alone.
    n_neighbours : int, default=5
        The most substitutes that a word has: the nearest that fit.
    min_similarity : float or None, default=0.25
        The least cosine between a word and its substitute. Raise it for closer paraphrase of fewer
        words.
    min_relatedness : float or None, default=0.35
        The least cosine between them in the unfitted vectors of ``en_core_web_lg``. It refuses
        words that counter-fitting brought together only because they flee one antonym, as *give*
        and *disclaim* do *take*.
    margin : float or None, default=0.1
        How far a substitute's cosine may fall below the nearest one's, so that a word with a true
        synonym does not also get loosely related words.
    prefer_synonyms : bool, default=True
        If WordNet has some of the neighbours as synonyms, in a common sense of both words, take
        only those.
    min_fluency : float or None, default=None
        The least ratio of the sentence's probability with the substitute to that with the word.
    language_model : "sphinx", path or None, default="sphinx"
        CMU Sphinx's US English trigrams, an ARPA or KenLM file, or none, for equal weights.
    keep_grammar : bool, default=True
        Take only content words of the word's part of speech, inflect them to match, and refuse
        other forms and spellings of the word itself. ``False`` takes the neighbours as they are.
    keep_negation : bool, default=True
        Neither replace nor bring in words that reverse meaning, such as *hardly* and *too*.
    keep_polarity : bool, default=True
        Refuse antonyms, and substitutes of another sentiment.
    keep_names : bool, default=True
        Leave named entities, and words capitalised in mid-sentence, alone.
    protect : str, compiled pattern or a list of them, default=None
        Words, phrases (whole, in any case) and patterns that stay verbatim.
    neighbours : path or None, default=None
        A table from :func:`~sklearn_lingnoise.linguistics.compile_neighbours`, in place of the
        shipped one.
    vectors : str, path, mapping or None, default=None
        Vectors that are already counter-fitted, in place of a table. Theirs is compiled on first
        use and cached.
    pipeline : str or path, default="en_core_web_lg"
        The spaCy pipeline that tags and parses.
    random_state : int, NumPy generator or None, default=None
        Seeds the draws.

    Examples
    --------
    >>> CounterFittedNoise(alpha=0, random_state=0).perturb(["Two movies, and not a great story."])
    ['Two films, and not a wonderful tale.']
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        **SubstitutionNoise._parameter_constraints,
        "n_neighbours": [Interval(Integral, 1, None, closed="left")],
        "min_similarity": [None, Interval(Real, -1, 1, closed="both")],
        "min_relatedness": [None, Interval(Real, -1, 1, closed="both")],
        "margin": [None, Interval(Real, 0, 2, closed="both")],
        "prefer_synonyms": ["boolean"],
        "keep_grammar": ["boolean"],
        "neighbours": [None, str, os.PathLike],
        "vectors": [None, str, os.PathLike, Mapping, WordVectors],
    }

    def __init__(
        self,
        *,
        alpha: float = 0.5,
        n_neighbours: int = 5,
        min_similarity: float | None = 0.25,
        min_relatedness: float | None = 0.35,
        margin: float | None = 0.1,
        prefer_synonyms: bool = True,
        min_fluency: float | None = None,
        language_model: str | os.PathLike[str] | None = SPHINX,
        keep_grammar: bool = True,
        keep_negation: bool = True,
        keep_polarity: bool = True,
        keep_names: bool = True,
        protect: Protect = None,
        neighbours: str | os.PathLike[str] | None = None,
        vectors: "VectorSource | None" = None,
        pipeline: str | os.PathLike[str] = DEFAULT_PIPELINE,
        random_state: RandomState = None,
    ) -> None:
        super().__init__(alpha=alpha, protect=protect, random_state=random_state)
        self.n_neighbours = n_neighbours
        self.min_similarity = min_similarity
        self.min_relatedness = min_relatedness
        self.margin = margin
        self.prefer_synonyms = prefer_synonyms
        self.min_fluency = min_fluency
        self.language_model = language_model
        self.keep_grammar = keep_grammar
        self.keep_negation = keep_negation
        self.keep_polarity = keep_polarity
        self.keep_names = keep_names
        self.neighbours = neighbours
        self.vectors = vectors
        self.pipeline = pipeline

    @classmethod
    def as_published(cls, **parameters: Any) -> "CounterFittedNoise":
        """Return the paper's noise: the five nearest words, with no guard but that on names."""
        limits = dict.fromkeys(("min_similarity", "min_relatedness", "margin", "min_fluency"))
        guards = ("prefer_synonyms", "keep_grammar", "keep_negation", "keep_polarity")
        return cls(**{"n_neighbours": 5, **limits, **dict.fromkeys(guards, False), **parameters})

    def _source_recipe(self) -> object:
        if self.vectors is None:
            table = table_recipe("neighbours", self.neighbours)
        elif self.neighbours is None:
            table = neighbours_recipe(self.vectors)
        else:
            raise ValueError("Give CounterFittedNoise either neighbours or vectors, not both.")
        limits = self.n_neighbours, self.min_similarity, self.min_relatedness, self.margin
        unfitted = None if self.min_relatedness is None else load_vectors().fingerprint
        return _VERSION, table, unfitted, limits, self.prefer_synonyms, self.keep_grammar

    def _source(self) -> Substitutes:
        table = (
            Neighbours(self.neighbours) if self.vectors is None else neighbours_among(self.vectors)
        )
        return _Chooser(self, table).substitutes


class _Chooser:
    """Narrows a word's neighbours down to its substitutes."""

    def __init__(self, noise: CounterFittedNoise, table: Neighbours) -> None:
        self._noise, self._table, self._shipped = noise, table, Neighbours()
        self._wordnet, self._polarity = WordNet(), Polarity()
        self._unfitted = functools.cache(load_vectors)
        self._serves_as = functools.cache(functools.partial(_serves_as, self._wordnet))
        self._synonyms = functools.cache(functools.partial(_synonyms, self._wordnet))

    def substitutes(self, word: str, tag: str) -> list[str]:
        noise, lemma, part = self._noise, lemmatise(word, tag), PART_OF_SPEECH[tag]
        found = self._inflected(lemma, tag) if noise.keep_grammar else self._as_they_are(word, tag)
        if noise.min_similarity is not None:
            found = [one for one in found if one.cosine >= noise.min_similarity]
        if noise.min_relatedness is not None and found:
            units = self._unfitted().unit_vectors([lemma, *(one.lemma for one in found)])
            # A word without a vector there gives a cosine of exactly zero, and no evidence.
            found = [
                one
                for one, cosine in zip(found, units[1:] @ units[0], strict=True)
                if cosine >= noise.min_relatedness or not cosine
            ]
        # Refused here, and not only afterwards, so that the next nearest words take their places.
        if noise.keep_negation:
            found = [one for one in found if one.form not in MEANING_REVERSERS]
        if noise.keep_polarity:
            opposites = self._opposites(lemma, part)
            found = [
                one
                for one in found
                if one.lemma not in opposites and self._polarity.agree(word, one.form, MAX_SHIFT)
            ]
        if noise.prefer_synonyms:
            synonyms = self._synonyms(lemma, part)
            found = [
                one
                for one in found
                if one.lemma in synonyms and lemma in self._synonyms(one.lemma, part)
            ] or found
        if noise.margin is not None:
            found = [one for one in found if round(found[0].cosine - one.cosine, 2) <= noise.margin]
        return [one.form for one in found[: noise.n_neighbours]]

    def _as_they_are(self, word: str, tag: str) -> list[_Candidate]:
        neighbours = self._table.of(word).items()
        return [_Candidate(form, lemmatise(form, tag), cosine) for form, cosine in neighbours]

    def _inflected(self, lemma: str, tag: str) -> list[_Candidate]:
        return [
            _Candidate(form, neighbour, cosine)
            for neighbour, cosine in self._table.of(lemma).items()
            if self._serves_as(neighbour, PART_OF_SPEECH[tag])
            and not _same_word(lemma, neighbour)
            and (form := inflect(neighbour, tag))
            # A vocabulary vouches for a guessed form, since none has "sloppinesses".
            and (form in self._table or form in self._shipped)
        ]

    def _opposites(self, lemma: str, part: str) -> set[str]:
        """Return the antonyms of a lemma and of its synonyms, and those antonyms' synonyms."""
        return {
            opposite
            for synonym in self._synonyms(lemma, part)
            for antonym in self._wordnet.antonyms(synonym)
            for opposite in self._synonyms(antonym, part)
        }


def _serves_as(wordnet: WordNet, word: str, part: str) -> bool:
    """Tell whether a word is a content word in dictionary form, often of this part of speech."""
    return (
        len(word) > 2
        and word not in FUNCTION_WORDS
        and wordnet.share_of_part(word, part) > _LEAST_SHARE_OF_USES
        and word in wordnet.members(wordnet.senses(word, part)[0].synset)  # else it is a name
        and lemmatise(word, _AN_INFLECTED_TAG[part]) == word
    )


def _synonyms(wordnet: WordNet, lemma: str, part: str) -> set[str]:
    """Return a lemma and the words that share one of its common senses."""
    senses = wordnet.senses(lemma, part)[:_COMMON_SENSES]
    return {lemma, *(member for sense in senses for member in wordnet.members(sense.synset))}


def _same_word(one: str, other: str) -> bool:
    """Tell whether two words look like forms, derivatives or spellings of each other."""
    if not _stems(one).isdisjoint(_stems(other)):
        return True
    one, other = sorted((_VARIANT.sub(lambda m: _VARIANTS[m[0]], w) for w in (one, other)), key=len)
    return other.startswith(one) or SequenceMatcher(None, one, other).ratio() >= _RESPELLING_RATIO


def _stems(word: str) -> set[str]:
    return {word, *(lemmatise(word, tag) for tag in _AN_INFLECTED_TAG.values())}
