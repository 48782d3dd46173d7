"""The plan of a user's noise, which rewrites whole texts."""

import difflib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ._draft import Draft
from ._edits import Edits
from ._protection import ProtectedSpans

_PIECES = re.compile(r"\w+|\s+|.", re.DOTALL)


@dataclass(frozen=True)
class RewritingPlan:
    """Calls a function on each chosen text, and turns what it did into edits of words."""

    rewrite: Callable[[str, np.random.Generator], str]
    alpha: float

    def draw(
        self, draft: Draft, active: np.ndarray, protected: ProtectedSpans, rng: np.random.Generator
    ) -> Edits:
        texts, offsets = draft.text.strings(), draft.text.bounds.tolist()
        edits: list[tuple[int, int, str]] = []
        for row in np.flatnonzero(active & (rng.random(len(texts)) >= self.alpha)).tolist():
            new = self.rewrite(texts[row], rng)
            if not isinstance(new, str):
                raise TypeError(
                    f"perturb_text must return a string, but gave {new!r:.40} for row {row}."
                )
            if new != texts[row] and new.strip():  # nothing is emptied
                edits += _differences(texts[row], new, offsets[row])
        return Edits.from_strings(edits)


def _differences(old: str, new: str, offset: int) -> Iterator[tuple[int, int, str]]:
    old_pieces, new_pieces = _PIECES.findall(old), _PIECES.findall(new)
    positions = list(accumulate(map(len, old_pieces), initial=offset))
    if len(old_pieces) == len(new_pieces) and sorted(old_pieces) != sorted(new_pieces):
        changes = [(k, k + 1, k, k + 1) for k, p in enumerate(old_pieces) if p != new_pieces[k]]
    else:
        opcodes = difflib.SequenceMatcher(str.isspace, old_pieces, new_pieces).get_opcodes()
        changes = [opcode[1:] for opcode in opcodes if opcode[0] != "equal"]
    for start, end, new_start, new_end in changes:
        yield positions[start], positions[end], "".join(new_pieces[new_start:new_end])
