"""The base class of all noises."""

import copy
import re
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from .._noisy_texts import NoisyTexts, accept_texts, check_texts
from .._seeds import RANDOM_STATE, RandomState, resolve_seed
from .._sklearn_private import Interval
from ._protection import Protect, compile_protection
from ._rewriting import RewritingPlan
from ._sampler import ChainSampler, Corpus, Plan, PlanStep, Step


class BaseNoise(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Base class for noises. For a noise of your own, implement :meth:`perturb_text`.

    The base class checks the input, seeds the draws, leaves each text alone with probability
    ``alpha``, and takes back any change to a protected span.

    Parameters
    ----------
    alpha : float, default=0
        The probability that a text is left alone.
    protect : str, compiled pattern or a list of them, default=None
        Words, phrases (whole, in any case) and patterns that stay verbatim.
    random_state : int, NumPy generator or None, default=None
        Seeds the draws.

    Examples
    --------
    >>> class Shout(BaseNoise):
    ...     def perturb_text(self, text, rng):
    ...         return text.upper()
    >>> Shout(protect="iPod").perturb(["my iPod broke"])
    ['MY iPod BROKE']
    """

    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {
        "alpha": [Interval(Real, 0, 1, closed="both")],
        "protect": [None, str, re.Pattern, "array-like", set, frozenset],
        "random_state": RANDOM_STATE,
    }

    # For subclasses whose own __init__ leaves them out.
    alpha: float = 0.0
    protect: Protect = None
    random_state: RandomState = None

    def __init__(
        self, *, alpha: float = 0.0, protect: Protect = None, random_state: RandomState = None
    ) -> None:
        self.alpha = alpha
        self.protect = protect
        self.random_state = random_state

    def perturb_text(self, text: str, rng: np.random.Generator) -> str:
        """Return a noisy version of one text, taking all randomness from ``rng``."""
        raise NotImplementedError(
            f"{type(self).__name__} does not implement perturb_text(text, rng). Subclasses of "
            "BaseNoise must; to apply a noise, call perturb([text])."
        )

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the parameters and the texts. A noise learns nothing from them."""
        self._validate_params()
        check_texts(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> NoisyTexts:
        """Return the texts with noise, as a sequence that can be drawn again every epoch."""
        return self._noisy(X, self.random_state)

    def transform(self, X: Any) -> list[str] | NoisyTexts:
        """Return the texts unchanged, since a Pipeline calls this when it predicts."""
        return X if isinstance(X, NoisyTexts) else check_texts(X)

    def perturb(self, X: Any, random_state: RandomState = None) -> list[str]:
        """Return one draw of noisy texts. No ``fit`` is needed.

        Parameters
        ----------
        X : sequence of str
            The texts.
        random_state : int, NumPy generator or None, default=None
            Used in place of the noise's own ``random_state``.
        """
        return self._noisy(X, random_state).draw(0)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Accept a Pipeline's setting. The output stays a sequence, since a frame cannot redraw."""
        return self

    def __sklearn_tags__(self) -> Any:
        tags = accept_texts(super().__sklearn_tags__())
        tags.requires_fit = False
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _validate_params(self) -> None:
        super()._validate_params()
        compile_protection(self.protect)

    def _noisy(self, X: Any, random_state: RandomState) -> NoisyTexts:
        seed = resolve_seed(self.random_state if random_state is None else random_state)
        if isinstance(X, NoisyTexts) and isinstance(X._sampler, ChainSampler):
            chain, rows = X._sampler, X._rows
        else:
            chain, rows = ChainSampler(Corpus(check_texts(X))), None
        return NoisyTexts(chain.then(self._step(chain.corpus), seed), rows)

    def _step(self, corpus: Corpus) -> Step | None:
        """Check the parameters and prepare to draw, or return None if nothing can change."""
        self._validate_params()
        if self.alpha == 1 or not corpus.texts:
            return None
        return PlanStep(type(self).__name__, self._plan(corpus), self.protect, corpus)

    def _plan(self, corpus: Corpus) -> Plan:
        """Work out all that does not depend on the draw. Built-in noises override this."""
        return RewritingPlan(copy.copy(self).perturb_text, self.alpha)
