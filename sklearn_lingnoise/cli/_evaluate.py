"""``lingnoise evaluate``."""

import json
from argparse import Namespace
from dataclasses import asdict

from tabulate import tabulate

from ..evaluation import evaluate_model, synonym_attack
from ..evaluation._summary import METRIC_NAMES
from ..noise._edit_table import printable
from ._files import labelled_data
from ._models import saved_classifier

_SHOWN_EXAMPLES = 5


def run(arguments: Namespace) -> None:
    classifier = saved_classifier(arguments)
    X, y = labelled_data(arguments, subset="test")
    # A file's labels are text: whether they read as numbers depends on which of them it holds.
    by_name = {str(label): label for label in classifier.classes_.tolist()}
    y = [by_name.get(str(label), label) for label in y.tolist()]
    scores = evaluate_model(
        classifier, X, y, arguments.noise, n_jobs=arguments.jobs, random_state=arguments.seed
    )
    attack = synonym_attack(classifier, X, y) if arguments.attack else None
    if arguments.json:
        found = attack and asdict(attack) | {
            "examples": [example._asdict() for example in attack.examples]
        }
        print(json.dumps({"rows": len(X), "scores": scores, "attack": found}, indent=2))
        return
    rows = [[name, *(100 * value for value in values.values())] for name, values in scores.items()]
    print(tabulate(rows, [f"{len(X):,} texts, %", *METRIC_NAMES.values()], floatfmt=".1f"))
    if attack:
        print(
            f"\nThe synonym attack lowers accuracy from {attack.clean_accuracy:.1%} to {attack.accuracy:.1%}."
        )
        for example in attack.examples[:_SHOWN_EXAMPLES]:
            print("\n  " + printable(f"{example.label}: {example.text}"))
            print("  " + printable(f"{example.prediction}: {example.adversarial}"))
