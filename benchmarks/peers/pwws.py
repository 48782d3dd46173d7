"""A worker that runs TextAttack's PWWS recipe on a model that lives in the calling process.

It receives ``[texts, labels]``, sends ``{"query": texts}`` for every batch of probabilities that
it needs, and ends with the outcome. It does so twice: once to warm up, and once to be measured.
"""

import functools
import time
from typing import Any

import nltk
import numpy as np
from harness import Channel, connect, timed


class RemoteModel:
    """Asks the caller for probabilities, and counts the time spent waiting for them."""

    def __init__(self, channel: Channel) -> None:
        self.model, self.waited = self, 0.0  # TextAttack looks at a wrapper's ``model``
        self._channel = channel

    def __call__(self, texts: list[str]) -> np.ndarray:
        start = time.perf_counter()
        probabilities = np.array(self._channel.ask({"query": texts}), dtype=np.float32)
        self.waited += time.perf_counter() - start
        return probabilities


def attack_all(attack: Any, texts: list[str], labels: list[int]) -> list[Any]:
    """Attack one text after another, as TextAttack's ``Attacker`` does, but with no logging."""
    return [attack.attack(text, label) for text, label in zip(texts, labels, strict=True)]


def main() -> None:
    """Run the two attacks."""
    channel = connect()
    nltk.download = lambda *_, **__: True  # TextAttack asks the network at every start
    from textattack.attack_recipes import PWWSRen2019
    from textattack.attack_results import SkippedAttackResult, SuccessfulAttackResult

    model = RemoteModel(channel)
    attack = PWWSRen2019.build(model)
    for _ in ("warm-up", "measured"):
        model.waited = 0.0
        results, seconds = timed(functools.partial(attack_all, attack, *channel.receive()))
        channel.send(
            {
                "own_seconds": seconds - model.waited,
                "attacked": sum(not isinstance(r, SkippedAttackResult) for r in results),
                "substitutions": [
                    len(r.perturbed_result.attacked_text.attack_attrs["modified_indices"])
                    for r in results
                    if isinstance(r, SuccessfulAttackResult)
                ],
            }
        )


if __name__ == "__main__":
    main()
