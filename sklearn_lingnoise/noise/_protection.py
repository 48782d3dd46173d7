"""The ``protect`` parameter: spans of text that no edit may change."""

import re
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from .._packed_text import PackedText, decode
from ._edits import Edits

Protect: TypeAlias = str | re.Pattern[str] | Iterable[str | re.Pattern[str]] | None

_FINAL_ARTICLE = re.compile(r"\ban?\Z", re.IGNORECASE)


def compile_protection(protect: Protect) -> list[re.Pattern[str]]:
    """Turn words, phrases and patterns into patterns."""
    if protect is None:
        return []
    items = [protect] if isinstance(protect, str | re.Pattern) else list(protect)
    for item in items:
        if not isinstance(getattr(item, "pattern", item), str):
            raise TypeError(f"protect takes strings and compiled patterns, not {item!r}.")
    patterns = [item for item in items if isinstance(item, re.Pattern)]
    phrases = {item.strip() for item in items if isinstance(item, str)} - {""}
    if phrases:
        longest_first = sorted(phrases, key=lambda phrase: (-len(phrase), phrase))
        choices = "|".join(map(_whole_phrase, longest_first))
        # Looking ahead finds phrases that overlap each other too.
        patterns.append(re.compile(f"(?=(?P<_phrase>{choices}))", re.IGNORECASE))
    return patterns


def _whole_phrase(phrase: str) -> str:
    before, after = (r"\b" if re.match(r"\w", end) else "" for end in (phrase[0], phrase[-1]))
    return before + r"\s+".join(map(re.escape, phrase.split())) + after


class ProtectedSpans:
    """Where the patterns match in a text."""

    def __init__(self, patterns: list[re.Pattern[str]], text: PackedText) -> None:
        spans = []
        for offset, row in zip(
            text.bounds.tolist(), text.strings() if patterns else (), strict=False
        ):
            for pattern in patterns:
                for match in pattern.finditer(row):
                    start, end = match.span(pattern.groupindex.get("_phrase", 0))
                    if start < end:
                        # A protected article must go on fitting the word after it.
                        end += 2 * bool(_FINAL_ARTICLE.search(row, start, end))
                        spans.append((offset + start, offset + min(end, len(row))))
        self._text = text
        self._starts, self._ends = np.array(sorted(spans), np.int64).reshape(-1, 2).T
        self._reach = np.concatenate([[0], np.maximum.accumulate(self._ends)])

    def overlap(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Tell, for each span, whether it overlaps a protected one."""
        if not len(self._starts):
            return np.zeros(len(starts), bool)
        return self._reach[np.searchsorted(self._starts, ends)] > starts

    def respected_by(self, edits: Edits) -> Edits:
        """Drop the edits that would change a protected span. Moving one whole is allowed."""
        refused = self.overlap(edits.starts, edits.ends)
        if not refused.any():
            return edits
        for number in np.flatnonzero(refused & (np.diff(edits.bounds) > 0)).tolist():
            start, end = edits.starts[number], edits.ends[number]
            first = np.searchsorted(self._reach[1:], start, side="right")
            old, new = decode(self._text.codes[start:end]), edits.replacement(number)
            refused[number] = not all(
                start <= self._starts[k] and self._ends[k] <= end and self._survives(k, old, new)
                for k in range(first, np.searchsorted(self._starts, end))
            )
        return edits.take(np.flatnonzero(~refused))

    def _survives(self, span: int, old: str, new: str) -> bool:
        verbatim = re.escape(decode(self._text.codes[self._starts[span] : self._ends[span]]))
        whole = re.compile(rf"(?<!\w){verbatim}(?!\w)")
        return len(whole.findall(new)) >= max(1, len(whole.findall(old)))
