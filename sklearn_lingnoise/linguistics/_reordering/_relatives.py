"""The rule that turns a noun's modifier into a relative clause, and back."""

from collections.abc import Iterator

from ._adjectives import BOUND_ADJECTIVES, adjective_phrase, is_quality
from ._sentence import ADJECTIVE_TAGS, COMMON_NOUNS, SUBJECTS, Order, Sentence

# Nouns that say little without their adjective, or make a set phrase with it.
_SET_NOUNS = frozenset(
    """
    amount bit case chance deal degree example fashion job kind level lot manner measure number one
    ones part point portion reason reasons route sense shame sign sort thing things time times type
    way ways while
    """.split()
)
_ARGUMENTS = ("ROOT", "attr", "dobj", "pobj", "conj", "appos", *SUBJECTS)
_STATIVE = tuple(
    """
    being belong concern consist contain featur having includ involv lack regard resembl starr
    surround
    """.split()
)
_WORKS = frozenset(
    noun + ending
    for noun in "book documentary drama comedy film movie novel picture story tale thriller".split()
    for ending in ("", "s")
)
_IDENTIFYING = frozenset("the this these its his her my our their your 's".split())
_INDEFINITE = frozenset("a an another any few many one several some two three four five".split())
_NEW_PHRASE = frozenset(
    """
    after although as because before despite during from if in into on since though through
    throughout unless until when while without
    """.split()
)
_PEOPLE = frozenset(
    """
    actor actress author boy character child children daughter director family fan father filmmaker
    friend girl guy hero heroes heroine kid lady lead man men mother people performer person
    protagonist screenwriter son star teen teenager viewer villain wife woman women writer
    """.split()
)
_AGENT_ENDINGS = ("er", "or", "ist", "ian", "man", "men", "ant", "ee")


def relativise(sentence: Sentence) -> Iterator[Order]:
    """A dreary film. <-> A film that is dreary."""
    for noun in sentence.tokens:
        if sentence.tags[noun] in COMMON_NOUNS and sentence.words[noun] not in _SET_NOUNS:
            for adjective in sentence.children(noun, "amod"):
                yield from _into_relative_clause(sentence, noun, adjective)
            yield from _expand_reduced_clause(sentence, noun)
            yield from _out_of_relative_clause(sentence, noun)


def _into_relative_clause(sentence: Sentence, noun: int, adjective: int) -> Iterator[Order]:
    span, moved = sentence.phrase(noun, ("cc", "conj", "appos")), sentence.phrase(adjective)
    if sentence.deps[noun] not in _ARGUMENTS or not _can_be_predicate(sentence, adjective, noun):
        return
    modifiers = range(sentence.phrase(sentence.children(noun, "amod")[0]).start, noun)
    if sentence.has(
        range(modifiers.start, moved.start), (",", "and", "or", "but", "most", "best", "damn")
    ):
        return
    determiner = sentence.words[span.start : modifiers.start]
    restrictive = _is_indefinite(sentence, noun, determiner)
    if not (restrictive or (determiner and determiner[-1] in _IDENTIFYING)):
        return
    if sentence.has(
        range(max(0, span.start - 1), moved.start), ("what", "such", "quite", "too", "much")
    ):
        return
    be, pronoun = _be(sentence, noun), sentence.word(noun + 1)
    if restrictive and _has_relative(sentence, noun):
        head, first = range(moved.stop, noun + 1), "that" if pronoun == "whose" else pronoun
        replaced = range(moved.start, head.stop)
        yield sentence.rearranged(replaced, head, f"{first} {be}", moved, "and")
        return
    rest, replaced = range(moved.stop, span.stop), range(moved.start, span.stop)
    after = range(noun + 1, span.stop)
    if len(after) > 10 or sentence.has_verb(after) or sentence.has(after, (",", "from", "than")):
        return
    if (after and sentence.tags[noun + 1] != "IN") or not _is_complete(sentence, noun, span.stop):
        return
    if restrictive:
        yield sentence.rearranged(replaced, rest, f"that {be}", moved)
    elif after or sentence.words[moved.start] in ("good", "bad"):  # "the bad guys", and many titles
        return
    elif pronoun := _who_or_which(sentence.words[noun]):
        closing = "," if sentence.is_word(span.stop) else ""
        yield sentence.rearranged(replaced, rest, f", {pronoun} {be}", moved, closing)


def _is_indefinite(sentence: Sentence, noun: int, determiner: list[str]) -> bool:
    if determiner:
        return determiner[-1] in _INDEFINITE
    return sentence.tags[noun] == "NNS" or sentence.deps[noun] in ("ROOT", "pobj", "dobj", "attr")


def _who_or_which(noun: str) -> str:
    """Return the pronoun for a noun, or "" if it may be either a person or a thing."""
    singular = noun.removesuffix("s")
    if singular in _PEOPLE or noun in _PEOPLE:
        return "who"
    return "" if singular.endswith(_AGENT_ENDINGS) else "which"


def _is_complete(sentence: Sentence, noun: int, stop: int) -> bool:
    """Tell whether what follows a noun phrase cannot be read as going on from an adjective."""
    verb = sentence.heads[noun]
    if sentence.deps[noun] in SUBJECTS:
        return stop + (stop in sentence.children(verb, "advmod")) == sentence.finite(verb)
    if sentence.word(stop) == "and":
        return sentence.tags[sentence.heads[stop]].startswith("VB")
    if sentence.word(stop) in _NEW_PHRASE:
        return sentence.heads[stop] != noun
    return sentence.ends_at(stop) or _is_closing_comma(sentence, noun, stop)


def _can_be_predicate(sentence: Sentence, adjective: int, noun: int) -> bool:
    """Tell whether an adjective, with any joined to it, can leave its place before the noun."""
    span = sentence.phrase(adjective)
    rest = range(span.stop, noun)
    return (
        span.stop <= noun
        and is_quality(sentence, adjective)
        and sentence.tags[span[-1]] in ADJECTIVE_TAGS
        and sentence.words[span[-1]] not in BOUND_ADJECTIVES
        and not sentence.has(span, ("most", "more", "otherwise", "often", "sometimes", "even", ","))
        and not sentence.tag(span.start - 1).startswith("RB")
        and not sentence.has(rest, (",", "and", "or", "but"))
        and not any(sentence.tags[k].startswith("RB") or sentence.is_name(k) for k in rest)
    )


def _has_relative(sentence: Sentence, noun: int) -> bool:
    """Tell whether a restrictive relative clause, with its pronoun, follows the noun."""
    disagreeing = "VBZ" if sentence.tags[noun] == "NNS" else "VBP"  # then it is another noun's
    return (
        sentence.word(noun + 1) in ("that", "which", "who", "whose")
        and sentence.tags[noun + 1].startswith("W")
        and any(
            sentence.phrase(verb).start == noun + 1 and sentence.tag(noun + 2) != disagreeing
            for verb in sentence.children(noun, "relcl")
        )
    )


def _is_closing_comma(sentence: Sentence, noun: int, comma: int) -> bool:
    """Tell a comma that ends a noun phrase from one in a list of adjectives or nouns."""
    follows = ("PRP", "DT", "CC", "IN", "VBG", "VBN", "WRB", "EX", "PRP$", "RB")
    in_list = sentence.children(noun, "conj") or sentence.deps[noun] == "conj"
    return sentence.word(comma) == "," and sentence.tag(comma + 1) in follows and not in_list


def _expand_reduced_clause(sentence: Sentence, noun: int) -> Iterator[Order]:
    """A film about grief. -> A film that is about grief."""
    after = noun + 1
    if after not in sentence.children(noun, "acl", "prep", "amod"):
        return
    participle = sentence.tags[after] == "VBN" and sentence.tag(after + 1) == "IN"
    topic = sentence.words[after] == "about" and sentence.words[noun] in _WORKS
    adjective = sentence.tags[after] == "JJ" and sentence.tag(after + 1) == "IN"
    ongoing = (
        sentence.tags[after] == "VBG"
        and not sentence.words[after].startswith(_STATIVE)
        and bool(sentence.children(after, "dobj", "prep", "xcomp"))
        and sentence.deps[noun] not in ("ROOT", "dobj")  # not "see a man running"
    )
    if (participle or topic or adjective or ongoing) and sentence.deps[noun] in _ARGUMENTS:
        yield sentence.rearranged(range(after, after), f"that {_be(sentence, noun)}")


def _be(sentence: Sentence, noun: int) -> str:
    """Return the form of "be" that fits the noun's number and its clause's tense."""
    forms = ("was", "were") if _is_past(sentence, noun) else ("is", "are")
    return forms[sentence.tags[noun] == "NNS"]


def _is_past(sentence: Sentence, token: int) -> bool:
    while not sentence.tags[token].startswith("VB") and sentence.heads[token] != token:
        token = sentence.heads[token]
    return sentence.tag(sentence.finite(token)) == "VBD" and bool(
        sentence.children(token, *SUBJECTS)
    )


def _out_of_relative_clause(sentence: Sentence, noun: int) -> Iterator[Order]:
    verb, span = noun + 2, sentence.phrase(noun)
    if (
        verb in sentence.children(noun, "relcl")
        and sentence.word(noun + 1) in ("that", "which", "who")
        and sentence.word(verb) in ("is", "are", "'s")
        and sentence.word(span.start) in ("a", "an")
        and not sentence.children(noun, "amod")
        and sentence.ends_at(span.stop)
    ):
        for adjective in sentence.children(verb, "acomp"):
            moved = adjective_phrase(sentence, adjective)
            if moved == range(verb + 1, span.stop) and not sentence.has(moved, ("so", "as", "too")):
                rest = range(span.start + 1, noun + 1)
                yield sentence.rearranged(range(rest.start, span.stop), moved, rest)
