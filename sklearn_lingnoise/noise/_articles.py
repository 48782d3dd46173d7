"""Making "a" and "an" agree with a word that an edit has put after them."""

import numpy as np

from .._compiled import kernel
from .._packed_text import CAPITAL, LETTER, OTHER, SPACE, PackedText, encode, kind, lower
from ._edits import Edits

# Spellings that mislead, as word beginnings. The last that fits decides; "$" ends a word.
_BEGINNINGS = """
    +a +e +i +o +u +8 +11$ +18$ +x$ +mp3 +hour +honest +honor +honour +heir
    -eu -ewe -one$ -once -oui -ubi -uk -unan +unann +unans -uni +unid +unim +unin +uniro
    -ura -ure -uri -uro -usa -usb -use -usu -ute -uti -uto -u$ -ufo -uvu
""".split()
_PREFIXES = np.array([[*encode(entry[1:].ljust(8, "\0"))] for entry in _BEGINNINGS], np.uint32)
_VOWEL_SOUND = np.array([entry[0] == "+" for entry in _BEGINNINGS])
_A, _N, _WORD_END, _BLANK, _LINE_FEED = map(ord, "an$ \n")
_OPENERS = encode('"“‘([')


def takes_an(word: str) -> bool:
    """Tell whether ``word`` begins with a vowel sound."""
    return _takes_an(encode(word), 0, len(word))


def agree_articles(text: PackedText, edits: Edits) -> Edits:
    """Add the edits that turn "a" into "an", or back, before replaced or deleted words."""
    positions, lengths, forms = _article_changes(text.codes, *edits)
    if not len(positions):
        return edits
    return Edits.merged(
        [edits, _ARTICLES.take(forms)._replace(starts=positions, ends=positions + lengths)]
    )


def agree_articles_within(edits: Edits, seams: np.ndarray) -> Edits:
    """Mend the articles inside the replacements that stand just before ``seams``.

    Positions count through the replacements as packed rows: each is followed by a line feed.
    """
    if not len(seams):
        return edits
    line_feeds = np.arange(len(edits.bounds))
    rows = PackedText(
        np.insert(edits.codes, edits.bounds[1:], _LINE_FEED), edits.bounds + line_feeds
    )
    codes, bounds = agree_articles(rows, Edits.deleting(seams, seams)).apply(rows)
    return edits._replace(bounds=bounds - line_feeds, codes=np.delete(codes, bounds[1:] - 1))


_ARTICLES = Edits.from_strings((0, 0, form) for form in ("a", "an", "A", "An", "A", "AN"))


@kernel
def _takes_an(codes: np.ndarray, start: int, end: int) -> bool:
    while start < end and kind(codes[start]) <= SPACE:
        start += 1
    vowel_sound = False
    for entry in range(len(_PREFIXES)):
        for offset in range(_PREFIXES.shape[1]):
            if _PREFIXES[entry, offset] == 0:
                vowel_sound = _VOWEL_SOUND[entry]
                break
            at = start + offset
            code = lower(codes[at]) if at < end and kind(codes[at]) > SPACE else _WORD_END
            if code != _PREFIXES[entry, offset]:
                break
    return vowel_sound


@kernel
def _article_changes(
    text: np.ndarray, starts: np.ndarray, ends: np.ndarray, bounds: np.ndarray, codes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    changes = np.empty((3, len(starts)), np.int64)
    count = 0
    for k in range(len(starts)):
        floor = ends[k - 1] if k else 0
        end = starts[k]
        if end > floor and kind(text[end - 1]) == OTHER and text[end - 1] in _OPENERS:
            end -= 1
        gap = end
        while end > floor and kind(text[end - 1]) == SPACE and text[end - 1] != _LINE_FEED:
            end -= 1
        start = end - 1 - (end - 1 > floor and lower(text[end - 1]) == _N)
        if start < floor or lower(text[start]) != _A or (end == gap and kind(text[gap]) != SPACE):
            continue
        if start and kind(text[start - 1]) != SPACE and text[start - 1] not in _OPENERS:
            continue
        if bounds[k] < bounds[k + 1]:
            new, first, last = codes, bounds[k], bounds[k + 1]
        else:
            new, first, last = text, ends[k], len(text)
            while text[first] != _LINE_FEED and (
                kind(text[first]) == SPACE or text[first] in _OPENERS
            ):
                first += 1
            if kind(text[first]) <= SPACE:
                continue
        was_an, is_an = end - start == 2, _takes_an(new, first, last)
        capital = kind(text[start]) == CAPITAL
        shouted = capital and first + 1 < last and kind(new[first + 1]) == CAPITAL
        after_a_word = start > 1 and text[start - 1] == _BLANK and kind(text[start - 2]) == LETTER
        if was_an != is_an and not (capital and not was_an and after_a_word):  # not "plan A"
            changes[0, count], changes[1, count] = start, end - start
            changes[2, count] = 2 * capital + 2 * shouted + is_an
            count += 1
    return changes[0, :count].copy(), changes[1, :count].copy(), changes[2, :count].copy()
