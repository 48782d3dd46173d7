"""The rule that swaps what "and" or "or" joins."""

from collections.abc import Iterator

from ._sentence import ADJECTIVE_TAGS, BACK_REFERENCES, NOUNS, SUBJECTS, Order, Sentence

_COORDINATION = ("cc", "conj", "preconj")
_DETERMINERS = ("det", "poss", "nummod")
_SET_PAIRS = frozenset(
    tuple(pair.split("/"))
    for pair in """
    black/white bells/whistles flesh/blood cat/mouse rock/roll nuts/bolts smoke/mirrors ups/downs
    tried/true plain/simple pure/simple first/foremost sick/tired loud/clear far/wide high/low
    trial/error law/order bits/pieces pros/cons odds/ends rhyme/reason hit/miss bread/butter
    song/dance heart/soul sound/fury meat/potatoes front/center alive/well life/death fast/loose
    day/age part/parcel ins/outs twists/turns fits/starts better/worse ladies/gentlemen
    head/shoulders ebb/flow
    """.split()
)
# After two adjectives, these may go with the second alone.
_COMPLEMENTS = frozenset("about as at by enough for from of on than to with".split())
_SERIAL_VERBS = frozenset("come comes go goes sit sits stop stops try tries wait".split())
_DEGREE_HEADS = frozenset("a all as how less more most so that the this".split())
# "An hour and a half"; and the parser often misses the clause after "the way" or "the fact".
_STAYS_LAST = frozenset({"half", "way", "fact"})
_INTENSIFYING = frozenset({"nice", "good"})  # "nice and quiet"


def swap_conjuncts(sentence: Sentence) -> Iterator[Order]:
    """Slow and dull. -> Dull and slow."""
    for second in sentence.tokens:
        first = sentence.heads[second]
        if (
            sentence.deps[second] == "conj"
            and first < second
            and (sentence.words[first], sentence.words[second]) not in _SET_PAIRS
            and (spans := _conjuncts(sentence, first, second))
        ):
            one, other = spans
            joint = sentence.words[one.stop : other.start]
            in_list = joint == [","] and sentence.children(second, "cc", "conj")
            if (
                (in_list or joint in (["and"], ["or"], [",", "and"], [",", "or"]))
                and not sentence.has(
                    other, BACK_REFERENCES.difference(sentence.words[one.start : one.stop])
                )
                and not sentence.has(one, (",",))
                and not sentence.has(other, (",",))
                and not sentence.has(other, _STAYS_LAST)
            ):
                yield sentence.swapped(one, other)


def _conjuncts(sentence: Sentence, first: int, second: int) -> tuple[range, range] | None:
    """Return the spans that can change places, without what the two words share."""
    one, other = sentence.phrase(first, _COORDINATION), sentence.phrase(second, _COORDINATION)
    tags = sentence.tags[first], sentence.tags[second]
    if one.stop > other.start:
        return None
    if all(tag in NOUNS for tag in tags):
        return _nouns(sentence, first, second, one, other)
    if sentence.children(first, *SUBJECTS) and sentence.children(second, *SUBJECTS):
        return _clauses(sentence, first, second)
    if tags[0] == tags[1] and tags[0] in ("VB", "VBP", "VBZ") and second == first + 2:
        return _verbs(sentence, first, second)
    if tags == ("VBZ", "VBZ"):
        return _predicates(sentence, first, second, one, other)
    return _adjectives_or_adverbs(sentence, first, second, one, other)


def _adjectives_or_adverbs(
    sentence: Sentence, first: int, second: int, one: range, other: range
) -> tuple[range, range] | None:
    tags = sentence.tags[first], sentence.tags[second]
    # Two bare participles are often verbs that share what follows, as in "written and directed by".
    adjectival = (
        "JJ" in tags
        or sentence.deps[first] in ("amod", "acomp")
        or (one.start < first and other.start < second and tags == ("VBN", "VBN"))
    )
    adjectives = adjectival and all(tag in ADJECTIVE_TAGS for tag in tags)
    adverbs = all(sentence.words[k].endswith("ly") for k in (first, second)) and tags[0] == tags[1]
    if (
        (adjectives or adverbs)
        and (one.stop, other.stop) == (first + 1, second + 1)
        and sentence.words[first] not in _INTENSIFYING
        and sentence.word(other.stop) not in _COMPLEMENTS
        and not sentence.has(range(one.start, other.stop), ("that", "which", "is", "both", "once"))
        and (sentence.deps[first] == "amod" or sentence.tag(other.stop) not in (*NOUNS, "JJ", "DT"))
    ):
        # An adverb before the first alone is read as belonging to both, so it stays in front.
        shared = sentence.tag(first - 1).startswith("RB") and first - 1 in one and tags[0] == "JJ"
        if shared and len(other) == 1:
            one = range(first, first + 1)
        elif sentence.words[one.start] in _DEGREE_HEADS or any(
            sentence.deps[k] in (*SUBJECTS, "aux", "auxpass") for k in (*one, *other)
        ):
            return None
        return one, other
    return None


def _nouns(
    sentence: Sentence, first: int, second: int, one: range, other: range
) -> tuple[range, range] | None:
    determined = [bool(sentence.children(k, *_DETERMINERS)) for k in (first, second)]
    extended = one.stop > first + 1, other.stop > second + 1
    if (
        determined == [True, False]
        and (second, sentence.word(second + 1)) == (first + 2, "of")
        and sentence.word(first - 1) == "the"
        and sentence.tags[first] == sentence.tags[second]
    ):  # "the wit and charm of the cast"
        return range(first, first + 1), range(second, second + 1)
    # In "the wit and the charm of the cast", the phrase after the second noun belongs to both.
    shares_phrase = extended == (False, True) and sentence.word(other.start) not in ("a", "an")
    if (
        shares_phrase
        or (extended[0] and not all(determined) and not extended[1])
        or sentence.has_verb(range(one.start, other.stop))
        or sentence.deps[first] in ("compound", "nmod", "appos", "npadvmod", "poss")
        or sentence.tag(other.stop) in (*NOUNS, "POS", "JJ", "WDT", "WP")
        or sentence.word(other.stop) == "of"
        or sentence.tag(one.start - 1) in (*NOUNS, "JJ", "POS")
    ):
        return None
    bare = other.start == second
    if determined[0] == determined[1]:
        shares_noun = bare and sentence.children(first, "compound", "nmod")  # "film cast and crew"
        return None if shares_noun else (one, other)
    if determined[0] and not any(extended):  # "its wit and charm": the determiner stays in front
        own = range(sentence.children(first, *_DETERMINERS)[-1] + 1, one.stop)
        alike = bare == (len(own) == 1) and sentence.tags[first] == sentence.tags[second]
        indefinite = sentence.words[one.start] in ("a", "an")  # "a plot and good acting"
        if alike and (bare or not indefinite) and own and sentence.tags[own.start] != "POS":
            return own, other
    return None


def _verbs(sentence: Sentence, first: int, second: int) -> tuple[range, range] | None:
    """Two verbs that have no complement, or share an object."""
    shared_object = sentence.children(second, "dobj") and sentence.tag(second + 1) in ("DT", "PRP$")
    if sentence.words[first] not in _SERIAL_VERBS and (
        shared_object or sentence.ends_at(second + 1)
    ):
        return range(first, first + 1), range(second, second + 1)
    return None


def _predicates(
    sentence: Sentence, first: int, second: int, one: range, other: range
) -> tuple[range, range] | None:
    """Two verbs in the present tense, each with its own complement, under one subject."""
    own = range(first, one.stop)
    if (
        other.start == second
        and min(len(own), len(other)) > 1
        and sentence.ends_at(other.stop)
        and sentence.words[first].isalpha()
        and not sentence.tag(first - 1).startswith("RB")
        and sentence.tag(own.stop - 1) not in ("IN", "TO", "RP")
        and not sentence.has_verb(own[1:])
        and not sentence.has_verb(other[1:])
    ):
        return own, other
    return None


def _clauses(sentence: Sentence, first: int, second: int) -> tuple[range, range] | None:
    spans = {
        verb: clause
        for verb, subject, clause in sentence.main_clauses()
        # Clauses in the past tense tell a story, whose order matters.
        if subject.start == clause.start and sentence.tags[verb] in ("VBZ", "VBP")
    }
    if first in spans and second in spans and sentence.ends_at(spans[second].stop):
        return spans[first], spans[second]
    return None
