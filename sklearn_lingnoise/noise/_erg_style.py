"""Writing the grammar's realisations the way that the input is written."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

from ._articles import takes_an

_CLITIC = r"(?:n ?['’]t|['’](?:m|re|ve|ll|d|s))\b"
# A clitic belongs to its word even after a space, so "does n't" is a spelling of "doesn't".
_LETTERS = r"[\w\u0300-\u036f]+"
_WORD = re.compile(rf"{_LETTERS}(?:[.'’]{_LETTERS}| {_CLITIC}|(?<=n) ['’]t\b)*", re.IGNORECASE)
_NEGATIVE_CLITIC = re.compile(r" ?n ?['’]t\b", re.IGNORECASE)
_LOOSE_CLITIC = re.compile(rf" {_CLITIC}|n ['’]t\b", re.IGNORECASE)
_GLUED_CLITIC = re.compile(rf"(?<=\w){_CLITIC}", re.IGNORECASE)
_LOOSE_PUNCTUATION = re.compile(r"\w [,.;!?](?!\S)")
_GLUED_PUNCTUATION = re.compile(r"(?<=\S)(?=[,;:)](?!\w))|(?<=\()(?=\S)")
# Quotation marks, brackets, signs and emoji, which the grammar's semantics may not record.
_MARK = re.compile(r"[^\w\s\u0300-\u036f,.;:'’–—-]")
_OPENERS = "\"“‘'`([*• \t\r\n"
_CLOSERS = "\"”’')]*.,;:!?… \t\r\n"


def word_keys(text: str) -> tuple[str, ...]:
    """Return the words of a text without case, accents or tokenisation."""
    return tuple(map(_key, _WORD.findall(text)))


def _key(word: str) -> str:
    parts = unicodedata.normalize("NFD", word.lower().replace("’", "'").replace(" ", ""))
    return "".join(part for part in parts if not unicodedata.combining(part))


def _body(sentence: str) -> tuple[int, int]:
    """Return the span of a sentence without the punctuation around it."""
    start = len(sentence) - len(sentence.lstrip(_OPENERS))
    return start, max(start, len(sentence.rstrip(_CLOSERS)))


def _enclosure(sentence: str) -> tuple[str, str]:
    """Return the quotation marks and brackets before and after the body of a sentence."""
    start, end = _body(sentence)
    return sentence[:start].strip(), sentence[end:].strip(".,;:!?… ")


class Tokenisation:
    """How a whole text sets off its punctuation and clitics."""

    def __init__(self, text: str) -> None:
        self._loose_clitics = bool(_LOOSE_CLITIC.search(text))
        self._loose_punctuation = self._loose_clitics or bool(_LOOSE_PUNCTUATION.search(text))
        self._shows_clitics = self._loose_clitics or bool(_GLUED_CLITIC.search(text))
        self._apostrophe = "’" if "’" in text else "'"
        negation = _NEGATIVE_CLITIC.search(text)
        self._negation = negation[0].lower() if negation else " " * self._loose_clitics + "n't"

    def new_word(self, word: str) -> str | None:
        """Spell a word that the input lacks, unless the text does not show how."""
        clitic = _GLUED_CLITIC.search(word)
        if clitic:
            if self._loose_punctuation and not self._shows_clitics:
                return None  # corpora differ: "doesn't", "does n't", "does n 't"
            negative = _key(clitic[0]) == "n't"
            ending = self._negation if negative else " " * self._loose_clitics + clitic[0]
            word = word[: clitic.start()] + ending + word[clitic.end() :]
        return word.replace("’", "'").replace("'", self._apostrophe)

    def punctuated(self, text: str) -> str:
        """Put spaces around the punctuation, if the text has them."""
        return _GLUED_PUNCTUATION.sub(" ", text) if self._loose_punctuation else text


class Style:
    """One sentence's style. Realisations replace ``start:end``, so its outer punctuation stays."""

    def __init__(self, sentence: str, tokenisation: Tokenisation) -> None:
        self.start, self.end = _body(sentence)
        self._body = sentence[self.start : self.end]
        self._asks = "?" in sentence[self.end :]
        self._enclosure = _enclosure(sentence)
        self._tokenisation = tokenisation
        self._marks = Counter(_MARK.findall(self._body))
        self._gaps = [
            (k, gap) for k, gap in enumerate(re.findall(r"\s+", self._body)) if gap != " "
        ]
        self._first, *others = _WORD.findall(" ".join(self._body.split())) or [""]
        self._spellings: dict[str, list[str]] = {}
        for word in others:
            self._spellings.setdefault(_key(word), []).append(word)

    def apply(self, surface: str, unknown_words: Collection[str]) -> str | None:
        """Return a realisation in this style, or ``None`` if something would be lost."""
        start, end = _body(surface)
        body = surface[start:end]
        if ("?" in surface[end:]) != self._asks or Counter(_MARK.findall(body)) != self._marks:
            return None
        if _enclosure(surface) not in (("", ""), self._enclosure):  # half of a pair would be cut
            return None
        pieces = re.split(f"({_WORD.pattern})", body, flags=re.IGNORECASE)
        words = pieces[1::2]
        for k, word in enumerate(words):
            spelling = self._spelling(word, initial=k == 0)
            if spelling is None:
                return None
            following = words[k + 1] if k + 1 < len(words) else ""
            if word.lower() == "a" and following in unknown_words:
                spelling = spelling[0] + "n" * takes_an(following)
            pieces[2 * k + 1] = spelling
        return self._with_gaps(self._cased(self._tokenisation.punctuated("".join(pieces))))

    def _spelling(self, word: str, initial: bool) -> str | None:
        """Return the word as the input would write it, at the start or in mid-sentence."""
        key = _key(word)
        if key == _key(self._first) and initial:
            return self._first
        if key in self._spellings:
            known = self._spellings[key]
            spelling: str | None = word if word in known and not initial else known[0]
        elif key == _key(self._first):
            # Its capital may be only that of the sentence. The grammar knows whether it is a name.
            ordinary = word.islower() and self._first[1:] == self._first[1:].lower()
            spelling = self._first.lower() if ordinary else self._first
        else:
            pronoun = key.partition("'")[0] == "i"
            spelling = self._tokenisation.new_word(
                word.lower() if initial and not pronoun else word
            )
        if spelling and initial and self._first[:1].isupper() and spelling.islower():
            return spelling[0].upper() + spelling[1:]
        return spelling

    def _cased(self, text: str) -> str:
        if self._body.islower():
            return text.lower()
        return text.upper() if self._body.isupper() else text

    def _with_gaps(self, text: str) -> str | None:
        """Put line breaks, tabs and double spaces back, after as many words as before."""
        pieces = re.split("( )", text)
        for number, gap in self._gaps:
            if 2 * number + 1 >= len(pieces):
                return None
            pieces[2 * number + 1] = gap
        return "".join(pieces)
