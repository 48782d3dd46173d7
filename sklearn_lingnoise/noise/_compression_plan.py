"""Drawing compressions: delete subtrees, then mend the punctuation, articles and capitals."""

from collections.abc import Sequence

import numpy as np

from .._compiled import kernel
from .._packed_text import CAPITAL, DIGIT, LETTER, SPACE, bounds_from, encode, kind, upper
from ..linguistics._compression import DeletionRates
from ..linguistics._compression_guards import Subtree
from ..linguistics._compression_tree import CLOSER, CONJUNCTION, EDGE, OPENER, SEPARATOR, STOP, Tree
from ..resources._text_cache import Record
from ._articles import agree_articles
from ._draft import Draft
from ._edits import Edits
from ._gaps import close_gaps
from ._protection import ProtectedSpans
from ._sampler import Corpus

_ENDS_SENTENCE = encode(".!?…\n")
_PAUSES = encode(",;:-—–")


def compression_record(tree: Tree, subtrees: list[Subtree], rates: DeletionRates) -> Record:
    """Pack one text's tokens and deletable subtrees for the cache."""
    tokens = (tree.analysis.starts, tree.analysis.ends, tree.kinds, tree.begins_run[:-1])
    return (
        np.array(tokens, np.int32).T.tobytes(),
        np.array(
            [(s.first, s.last, tree.sentences[s.token]) for s in subtrees], np.int32
        ).tobytes(),
        np.array([rates.of(subtree) for subtree in subtrees], np.float32).tobytes(),
    )


def _table(column: Sequence[bytes], width: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns of the texts' joined tables, and the row that each entry came from."""
    lengths = np.fromiter(map(len, column), np.int64) // (4 * width)
    entries = np.frombuffer(b"".join(column), np.int32).reshape(-1, width)
    return entries.T.copy(), np.repeat(np.arange(len(column)), lengths)


class CompressionPlan:
    """Leaves a sentence alone with probability ``alpha``, else gives each subtree its own die."""

    def __init__(
        self, corpus: Corpus, records: Sequence[Record], alpha: float, strength: float
    ) -> None:
        tokens, subtrees, rates = zip(*records, strict=True)
        (starts, ends, kinds, begins_run), token_rows = _table(tokens, 4)
        (firsts, lasts, sentences), self.rows = _table(subtrees, 3)
        self.alpha = float(alpha)
        self.starts = corpus.packed.bounds[token_rows] + starts
        self.ends = corpus.packed.bounds[token_rows] + ends
        self.kinds, self.begins_run = kinds.astype(np.uint8), begins_run.astype(bool)
        offsets = np.searchsorted(token_rows, self.rows)
        self.firsts, self.lasts = offsets + firsts, offsets + lasts
        distinct, self.sentences = np.unique(offsets + sentences, return_inverse=True)
        self.n_sentences = len(distinct)
        self.chances = 1 - (1 - np.frombuffer(b"".join(rates), np.float32)) ** np.float32(strength)

    def draw(
        self, draft: Draft, active: np.ndarray, protected: ProtectedSpans, rng: np.random.Generator
    ) -> Edits:
        compressed = rng.random(self.n_sentences) >= self.alpha
        drawn = rng.random(len(self.chances), np.float32) < self.chances
        chosen = np.flatnonzero(drawn & compressed[self.sentences] & active[self.rows])
        firsts, lasts = self.firsts[chosen], self.lasts[chosen]
        free = ~_protected(draft, protected, self.starts[firsts], self.ends[lasts - 1])
        firsts, lasts = _deleted_runs(self.kinds, self.begins_run, firsts[free], lasts[free])
        edits = draft.carry_over(Edits.deleting(self.starts[firsts], self.ends[lasts - 1]))
        edits = protected.respected_by(close_gaps(draft.text, edits.starts, edits.ends))
        return _restore_capitals(draft.text.codes, agree_articles(draft.text, edits))


def _protected(
    draft: Draft, protected: ProtectedSpans, starts: np.ndarray, ends: np.ndarray
) -> np.ndarray:
    """Tell which spans of the clean text now hold something protected."""
    size = len(draft.text.codes)
    if draft.is_clean or not protected.overlap(np.array([0]), np.array([size]))[0]:
        return protected.overlap(starts, ends)
    # The spans nest, and carry_over takes only separate ones: bring the protection back instead.
    positions = np.arange(size)
    origins = np.sort(draft.origins()[protected.overlap(positions, positions + 1)])
    return np.searchsorted(origins, starts) < np.searchsorted(origins, ends)


@kernel
def _dangles(left: int, right: int) -> bool:
    if right == SEPARATOR:
        return left == SEPARATOR
    return left in (SEPARATOR, CONJUNCTION) and right in (STOP, CLOSER)


@kernel
def _deleted_runs(
    kinds: np.ndarray, begins_run: np.ndarray, firsts: np.ndarray, lasts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Join the spans of tokens, with any punctuation that they leave with nothing to mark."""
    deleted = np.zeros(len(kinds), np.bool_)
    reach = 0
    for k in range(len(firsts)):
        for token in range(max(reach, firsts[k]), lasts[k]):
            deleted[token] = True
        reach = max(reach, lasts[k])
    kept = np.empty(len(kinds), np.int64)  # a stack of the present run's surviving tokens
    depth, after_gap = 0, False
    for token in range(len(kinds) + 1):
        if token == len(kinds) or begins_run[token]:
            while after_gap and depth and _dangles(kinds[kept[depth - 1]], STOP):
                depth -= 1
                deleted[kept[depth]] = True
            depth, after_gap = 0, False
            if token == len(kinds):
                break
        if after_gap and not deleted[token]:
            right = kinds[token]
            while depth and _dangles(kinds[kept[depth - 1]], right):
                depth -= 1
                deleted[kept[depth]] = True
            left = np.int64(kinds[kept[depth - 1]]) if depth else EDGE
            if left == OPENER and right == CLOSER:
                depth -= 1
                deleted[kept[depth]] = deleted[token] = True
            elif right == SEPARATOR and left in (EDGE, OPENER, STOP, CONJUNCTION):
                deleted[token] = True
        after_gap = deleted[token]
        if not after_gap:
            kept[depth] = token
            depth += 1
    runs = np.empty((2, len(kinds)), np.int64)
    count = 0
    for token in range(len(kinds)):
        if deleted[token]:
            if begins_run[token] or not deleted[token - 1]:
                runs[0, count] = token
                count += 1
            runs[1, count - 1] = token + 1
    return runs[0, :count].copy(), runs[1, :count].copy()


def _restore_capitals(text: np.ndarray, edits: Edits) -> Edits:
    """Hand a deleted opening's capital on to the word that now begins the sentence."""
    positions, capitals = _new_capitals(text, *edits)
    lengths = np.ones(len(positions), np.int64)
    return Edits.merged([edits, Edits(positions, positions + 1, bounds_from(lengths), capitals)])


@kernel
def _new_capitals(
    text: np.ndarray, starts: np.ndarray, ends: np.ndarray, bounds: np.ndarray, codes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return where capitals are due. One that falls on a changed article is put in ``codes``."""
    positions, capitals = np.empty(len(starts), np.int64), np.empty(len(starts), np.uint32)
    count = 0
    for k in range(len(starts)):
        lost, before, after = starts[k], starts[k] - 1, ends[k]
        while lost < ends[k] and kind(text[lost]) < DIGIT:
            lost += 1
        if bounds[k] < bounds[k + 1] or kind(text[lost]) != CAPITAL:
            continue
        while before >= 0 and kind(text[before]) < DIGIT and text[before] not in _ENDS_SENTENCE:
            if text[before] in _PAUSES:
                break
            before -= 1
        if before >= 0 and text[before] not in _ENDS_SENTENCE:
            continue
        limit = starts[k + 1] if k + 1 < len(starts) else len(text)
        while after < limit and kind(text[after]) <= SPACE and text[after] not in _ENDS_SENTENCE:
            after += 1
        if after == limit:
            if k + 1 < len(starts) and bounds[k + 1] < bounds[k + 2]:
                codes[bounds[k + 1]] = upper(codes[bounds[k + 1]])
        elif kind(text[after]) == LETTER and kind(text[after + 1]) != CAPITAL:  # not "iPod"
            positions[count], capitals[count] = after, upper(text[after])
            count += 1
    return positions[:count].copy(), capitals[:count].copy()
