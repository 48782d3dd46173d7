"""Other word orders for a sentence, by rules on its dependency parse."""

from collections.abc import Callable, Iterator

from ._adjectives import reorder_adjectives
from ._clauses import front, postpose, shift_particle, topicalise
from ._conjuncts import swap_conjuncts
from ._guards import allowed
from ._relatives import relativise
from ._sentence import ENDINGS, Order, Sentence, sentences

__all__ = ["ENDINGS", "RULES", "Order", "Sentence", "allowed", "sentences"]

RULES: dict[str, Callable[[Sentence], Iterator[Order]]] = {
    "front": front,
    "postpose": postpose,
    "topicalise": topicalise,
    "adjectives": reorder_adjectives,
    "relativise": relativise,
    "particle": shift_particle,
    "conjuncts": swap_conjuncts,
}
