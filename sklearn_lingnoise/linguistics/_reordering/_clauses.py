"""Rules that move a clause's adverbials, its object or its verb's particle."""

from collections.abc import Iterator

from .._reversers import MEANING_REVERSERS
from ._sentence import BACK_REFERENCES, NOUNS, SUBJECTS, Order, Sentence

_SUBORDINATORS = frozenset(
    "after although because before if once though unless until when whenever while".split()
)
_SENTENCE_ADVERBS = frozenset(
    """
    actually admittedly apparently basically certainly clearly currently essentially eventually
    finally fortunately frankly frequently generally gradually honestly hopefully inevitably
    initially ironically lately luckily normally obviously occasionally often originally overall
    perhaps recently regrettably sadly somehow sometimes suddenly surely thankfully today tonight
    typically ultimately undoubtedly unfortunately usually yesterday
    """.split()
)
_MEDIAL_ADVERBS = _SENTENCE_ADVERBS | frozenset(
    "already also always definitely nevertheless nonetheless now probably really still".split()
)
_COPULAS = frozenset("is are was were".split())
_AUXILIARIES = _COPULAS | frozenset("can could had has have may might should will would".split())
_WITHOUT_COMMA = frozenset("certainly often perhaps somehow sometimes surely".split())
_NOT_OF_MANNER = frozenset(
    """
    absolutely actually alternately apparently barely basically certainly completely definitely
    entirely essentially exactly finally hardly highly hopefully largely likely literally mainly
    merely mostly nearly only positively possibly practically probably purely rarely really scarcely
    seemingly simply simultaneously supposedly surely totally truly utterly virtually
    """.split()
)
# The parser labels a verb's complements as it does its adjuncts, so only these are taken for free.
_FREE_PREPOSITIONS = frozenset("after despite during throughout unlike".split())
_FREE_AFTER_COMMA = frozenset("at for in with".split())
_FREE_OBJECTS = {
    "at": "times moments end beginning start point night heart",
    "by": "end time",
    "for": "part while moment hours days weeks months years minutes reason reasons",
    "in": "end beginning ways way places parts spots process morning evening years case sense",
    "on": "level levels whole occasion monday tuesday wednesday thursday friday saturday sunday",
}
_TAKE_ADVERBIALS = frozenset("is are was were be been 's 're last lasts lasted".split())
_PLACING = tuple("put plac keep kept leav left get got ha tak took wrap set".split())
_AFTER_AN_ADVERB = frozenset("because if when while without".split())
_LINKS = frozenset("of to than about among".split())
_DEFINITE = frozenset("the this that these those my your his her our their".split())
_LIGHT_VERBS = frozenset(
    "have has had get gets got make makes made take takes took do does".split()
)
_PARTICLES = frozenset("up down out off away back".split())
_SET_OBJECTS = frozenset("way steam time place ghost slack pace hope things".split())


def front(sentence: Sentence) -> Iterator[Order]:
    """We left when it rained. -> When it rained, we left."""
    for verb, subject, clause in sentence.main_clauses():
        if subject.start != clause.start:
            continue
        for head in sentence.children(verb, "advcl", "prep", "advmod", "npadvmod"):
            moved = sentence.phrase(head)
            if moved.start < subject.stop or not _is_free(sentence, head, verb):
                continue
            before = range(clause.start, moved.start - (sentence.word(moved.start - 1) == ","))
            replaced = range(clause.start, moved.stop)
            comma = "" if sentence.words[head] in _WITHOUT_COMMA else ","
            if moved.stop == clause.stop and sentence.ends_at(moved.stop):
                # After a second verb, the adverbial may be that verb's.
                if not sentence.has_verb(range(verb + 1, moved.start)):
                    yield sentence.rearranged(replaced, moved, comma, before)
            elif (
                len(moved) == 1
                and head <= verb + 1
                and before.stop == head
                and sentence.is_word(head + 1)
                and sentence.tag(head + 1) != "CC"
            ):
                yield sentence.rearranged(replaced, moved, comma, before)
    yield from _front_within_verb_group(sentence)


def _front_within_verb_group(sentence: Sentence) -> Iterator[Order]:
    """It will probably sell. -> It probably will sell."""
    for adverb in sentence.tokens[2:-1]:
        auxiliary = adverb - 1
        verb = sentence.heads[auxiliary] if sentence.deps[auxiliary][:3] == "aux" else auxiliary
        if (
            sentence.words[adverb] in _MEDIAL_ADVERBS
            and sentence.words[auxiliary] in _AUXILIARIES
            and (verb != auxiliary or sentence.words[verb] in _COPULAS)
            and sentence.heads[adverb] == verb
            and any(
                sentence.phrase(k).stop == auxiliary for k in sentence.children(verb, *SUBJECTS)
            )
            and sentence.is_word(adverb + 1)
            and sentence.tags[adverb + 1] != "CC"
        ):
            yield sentence.swapped(range(auxiliary, adverb), range(adverb, adverb + 1))


def _is_free(sentence: Sentence, head: int, verb: int) -> bool:
    """Tell whether an adverbial is one that the clause can do without, and can begin with."""
    span, word = sentence.phrase(head), sentence.words[head]
    if sentence.has(span, (",",)):
        return False
    if sentence.deps[head] == "advcl":
        return _is_subordinate(sentence, head) and verb + 1 < span.start + _is_full(sentence, verb)
    if sentence.deps[head] != "prep":
        return len(span) == 1 and word in _SENTENCE_ADVERBS
    nouns = [sentence.words[k] for k in sentence.children(head, "pobj")]
    return (
        span.start == head
        and bool(nouns)
        and (
            word in _FREE_PREPOSITIONS
            or nouns[0] in _FREE_OBJECTS.get(word, "").split()
            or (word == "in" and _follows_complement(sentence, head, verb))
            or (word in _FREE_AFTER_COMMA and sentence.word(head - 1) == ",")
        )
        and (_is_full(sentence, verb) or head > verb + 1)
        and not (word == "after" and head == verb + 1)  # "looks after"
    )


def _follows_complement(sentence: Sentence, head: int, verb: int) -> bool:
    complements = sentence.children(verb, "attr", "acomp", "dobj")
    return (
        any(sentence.phrase(k).stop == head for k in complements)
        and not sentence.words[verb].startswith(_PLACING)
        and len(sentence.phrase(head)) > 2  # not "in mind"
        and not sentence.has_verb(sentence.phrase(head))
        and not sentence.has(range(verb, head), ("best", "worst", "most", "first"))
    )


def _is_full(sentence: Sentence, verb: int) -> bool:
    return sentence.words[verb] not in _TAKE_ADVERBIALS or bool(
        sentence.children(verb, "attr", "acomp")
    )


def _is_subordinate(sentence: Sentence, head: int) -> bool:
    start = sentence.phrase(head).start
    opener = sentence.word(start + (sentence.word(start) == "even"))
    return opener in _SUBORDINATORS and bool(sentence.children(head, *SUBJECTS))


def postpose(sentence: Sentence) -> Iterator[Order]:
    """When it rained, we left. -> We left when it rained."""
    for verb, subject, clause in sentence.main_clauses():
        rest = range(subject.start, clause.stop)
        moved = range(clause.start, subject.start - (sentence.word(subject.start - 1) == ","))
        heads = [k for k in sentence.children(verb) if k in moved]
        if (
            len(heads) == 1
            and sentence.ends_at(clause.stop)
            and sentence.word(clause.stop) != ":"
            and all(k > verb for k in sentence.children(verb, "ccomp"))
            and _can_follow(sentence, heads[0], moved)
        ):
            # A comma keeps the adverbial from attaching to whatever now stands before it.
            runs_on = (
                _is_subordinate(sentence, heads[0])
                and len(rest) < 8
                and not sentence.has(clause, MEANING_REVERSERS)
            )
            closing = "," if sentence.word(clause.stop) == "but" and not runs_on else ""
            yield sentence.rearranged(clause, rest, "" if runs_on else ",", moved, closing)
    yield from _postpose_manner(sentence)


def _can_follow(sentence: Sentence, head: int, span: range) -> bool:
    dep, word = sentence.deps[head], sentence.words[head]
    if dep == "advcl":
        participle = head == span.start and sentence.tags[head] in ("VBG", "VBN") and len(span) > 2
        return participle or _is_subordinate(sentence, head)
    if dep == "prep":
        relative = sentence.tag(head + 1) == "WDT"  # "by which time"
        return span.start == head and len(span) > 1 and word not in _LINKS and not relative
    return len(span) == 1 and word in _SENTENCE_ADVERBS


def _postpose_manner(sentence: Sentence) -> Iterator[Order]:
    """She deftly handles the cast. -> She handles the cast deftly."""
    for verb, thing in _objects(sentence):
        adverb = verb - 1
        if (
            adverb in sentence.children(verb, "advmod")
            and sentence.words[adverb].endswith("ly")
            and sentence.words[adverb] not in _NOT_OF_MANNER
            and thing.start == verb + 1
            and len(thing) <= 10
            and (sentence.ends_at(thing.stop) or sentence.word(thing.stop) in _AFTER_AN_ADVERB)
            and sentence.tag(adverb - 1) not in ("RB", "RBR", "RBS", "CC")
        ):
            yield sentence.swapped(range(adverb, verb), range(verb, thing.stop))


def _objects(sentence: Sentence) -> Iterator[tuple[int, range]]:
    """Yield each verb that a plain noun phrase follows as its object, and that phrase."""
    for noun in sentence.tokens:
        if sentence.deps[noun] == "dobj" and sentence.tags[noun] in NOUNS:
            verb, span = sentence.heads[noun], sentence.phrase(noun)
            if verb < span.start and not sentence.has_verb(span) and not sentence.has(span, (",",)):
                yield verb, span


def topicalise(sentence: Sentence) -> Iterator[Order]:
    """I love this film. -> This film, I love."""
    objects = dict(_objects(sentence))
    for verb, subject, clause in sentence.main_clauses():
        thing = objects.get(verb)
        if (
            thing
            and subject.start == clause.start
            and len(subject) <= 3
            and thing.start == verb + 1
            and thing.stop == clause.stop
            and sentence.ends_at(thing.stop)
            and sentence.words[thing.start] in _DEFINITE
            and sentence.words[verb] not in _LIGHT_VERBS
            and not sentence.has(thing[1:], BACK_REFERENCES)
            and not sentence.has(subject, (",",))
            # Otherwise it is often an idiom, as in "films have hit the skids".
            and (sentence.tags[subject.start] == "PRP" or sentence.words[thing.start] != "the")
        ):
            yield sentence.rearranged(clause, thing, ",", range(clause.start, thing.start))


def shift_particle(sentence: Sentence) -> Iterator[Order]:
    """Turn off the light. <-> Turn the light off."""
    for verb, thing in _objects(sentence):
        for particle in sentence.children(verb, "prt"):
            if sentence.words[particle] not in _PARTICLES or sentence.has(thing, _SET_OBJECTS):
                continue
            alone = range(particle, particle + 1)
            after = max(particle + 1, thing.stop)
            if sentence.word(after) in ("of", "and", "or") or sentence.tag(after) == "VBG":
                continue
            if (particle, thing.start) == (verb + 1, verb + 2):
                if len(thing) <= 4 and sentence.words[thing.start] in _DEFINITE:
                    yield sentence.swapped(alone, thing)
            elif (thing.start, thing.stop) == (verb + 1, particle):
                yield sentence.swapped(thing, alone)
