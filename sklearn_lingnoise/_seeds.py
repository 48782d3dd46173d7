"""From a ``random_state`` parameter to a seed, without touching any global generator."""

import secrets
from numbers import Integral
from typing import TypeAlias

import numpy as np

RandomState: TypeAlias = int | np.random.RandomState | np.random.Generator | None

# For scikit-learn's constraint tables.
RANDOM_STATE = ["random_state", np.random.Generator]


def resolve_seed(random_state: RandomState) -> int:
    """Return the integer itself, the next seed of a generator, or a fresh seed for ``None``."""
    if random_state is None:
        return secrets.randbits(63)
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(7))
    if isinstance(random_state, Integral) and random_state >= 0:
        return int(random_state)
    raise ValueError(
        f"random_state must be None, an integer from 0 or a NumPy generator, not {random_state!r}."
    )
