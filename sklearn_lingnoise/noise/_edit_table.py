"""A way to see what a draw did."""

import html
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from .._noisy_texts import NoisyTexts
from ._sampler import ChainSampler

_SHOWN_ROWS = 50


class Edit(NamedTuple):
    """``before``, at ``start:end`` of the text as ``noise`` received it, became ``after``."""

    row: int
    start: int
    end: int
    before: str
    after: str
    noise: str


class MarkedText(NamedTuple):
    """What one noise did to one text."""

    row: int
    noise: str
    text: str
    edits: list[Edit]

    def write(
        self, kept: Callable[[str], str], removed: Callable[[str], str], added: Callable[[str], str]
    ) -> str:
        """Join the text's pieces, each passed through the function for its kind."""
        pieces, position = [], 0
        for edit in self.edits:
            pieces.append(kept(self.text[position : edit.start]))
            pieces += [
                mark(piece)
                for mark, piece in ((removed, edit.before), (added, edit.after))
                if piece
            ]
            position = edit.end
        return "".join(pieces) + kept(self.text[position:])

    def html(self) -> str:
        """Return the text, escaped, with ``<del>`` and ``<ins>`` marks."""
        escape = html.escape
        return self.write(
            escape, lambda s: f"<del>{escape(s)}</del>", lambda s: f"<ins>{escape(s)}</ins>"
        )

    def plain(self, colour: bool = False) -> str:
        """Return the text on one line, with ``[-removed-]{+added+}`` or terminal colours."""
        removed, added = (
            ("\x1b[9;31m%s\x1b[0m", "\x1b[1;32m%s\x1b[0m") if colour else ("[-%s-]", "{+%s+}")
        )
        return self.write(
            printable, lambda s: removed % printable(s), lambda s: added % printable(s)
        )


def printable(text: str) -> str:
    """Spell out line breaks and control characters, so that a terminal shows them and obeys none."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    )


class EditTable(Sequence[Edit]):
    """The edits of a draw. It prints, and shows in a notebook, as texts with their changes marked."""

    def __init__(self, texts: list[MarkedText]) -> None:
        self.texts = texts
        self._edits = [edit for text in texts for edit in text.edits]

    def __len__(self) -> int:
        return len(self._edits)

    def __getitem__(self, index: Any) -> Any:
        return self._edits[index]

    def __str__(self) -> str:
        return self._table(self.texts)

    def __repr__(self) -> str:
        return self._table(self.texts[:_SHOWN_ROWS]) + self._more("\n")

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{text.row}</td><td>{html.escape(text.noise)}</td>"
            f'<td style="text-align:left;white-space:pre-wrap">{text.html()}</td></tr>'
            for text in self.texts[:_SHOWN_ROWS]
        )
        style = (
            ".lingnoise del{background:#f003}.lingnoise ins{background:#0c04;text-decoration:none}"
        )
        head = "<tr><th>Row</th><th>Noise</th><th>Text</th></tr>"
        return (
            f'<style>{style}</style><table class="lingnoise">{head}{rows}</table>{self._more("")}'
        )

    def _more(self, separator: str) -> str:
        hidden = len(self.texts) - _SHOWN_ROWS
        return f"{separator}... and {hidden} more changed texts" if hidden > 0 else ""

    @staticmethod
    def _table(texts: list[MarkedText]) -> str:
        colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
        width = max((len(text.noise) for text in texts), default=0)
        return (
            "\n".join(f"{t.row:>4}  {t.noise:<{width}}  {t.plain(colour)}" for t in texts)
            or "No edits."
        )


def show_edits(noisy: NoisyTexts, draw: int = 0) -> EditTable:
    """Return the edits of one draw: their positions, before, after, and which noise made them.

    Parameters
    ----------
    noisy : NoisyTexts
        What a noise's, or a Pipeline of noises', ``fit_transform`` returned.
    draw : int, default=0
        The draw's number.

    Examples
    --------
    >>> from sklearn_lingnoise import WordDropout
    >>> table = show_edits(WordDropout(alpha=0).fit_transform(["We saw not Anna."]))
    >>> print(table)
       0  WordDropout  [-We saw -]not Anna.
    >>> table[0]
    Edit(row=0, start=0, end=7, before='We saw ', after='', noise='WordDropout')
    """
    if not isinstance(noisy, NoisyTexts) or not isinstance(noisy._sampler, ChainSampler):
        raise TypeError(
            "show_edits needs what a noise's fit_transform returns: show_edits(noise.fit_transform(X))."
        )
    by_row: dict[int, list[MarkedText]] = {}
    for text in _marked_texts(noisy._sampler, draw):
        by_row.setdefault(text.row, []).append(text)
    rows = range(len(noisy)) if noisy._rows is None else noisy._rows.tolist()
    return EditTable(
        [
            text._replace(row=row, edits=[edit._replace(row=row) for edit in text.edits])
            for row, source in enumerate(rows)
            for text in by_row.get(source, ())
        ]
    )


def _marked_texts(sampler: ChainSampler, draw: int) -> Iterator[MarkedText]:
    for noise, packed, edits in sampler.history(draw)[0]:
        texts, rows = packed.strings(), packed.rows_of(edits.starts)
        starts, ends = ((positions - packed.bounds[rows]).tolist() for positions in edits[:2])
        found = (
            Edit(
                row,
                starts[k],
                ends[k],
                texts[row][starts[k] : ends[k]],
                edits.replacement(k),
                noise,
            )
            for k, row in enumerate(rows.tolist())
        )
        for row, group in groupby(
            (e for e in found if e.before != e.after), key=lambda edit: edit.row
        ):
            yield MarkedText(row, noise, texts[row], list(group))
