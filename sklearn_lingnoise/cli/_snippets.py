"""The shell command and the Python program that rebuild a search's winner."""

import shlex
from argparse import Namespace

from .._presets import PRESETS
from ..evaluation import SearchResult

MODEL_FILE = "winner.model"

_PASSED_ON = ("dataset", "text", "label", "embeddings", "epochs", "bundle_vectors", "seed")


def train_command(result: SearchResult, arguments: Namespace) -> str:
    """Return the ``lingnoise train`` line that fits and saves the recommended Pipeline."""
    best = result.candidates[result.best_index]
    options = {name: str(value) for name in _PASSED_ON if (value := getattr(arguments, name))}
    if arguments.device != "auto":
        options["device"] = arguments.device
    options["noise"] = best.name
    if best.noise is not None:
        options["alpha"] = str(best.alpha)
    words = ["lingnoise", "train"]
    if arguments.input:
        file = str(arguments.input)
        words.append(f"./{file}" if file.startswith("-") and file != "-" else file)
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        words += [f"{flag}={value}"] if value.startswith("-") else [flag, value]
    return shlex.join([*words, "-o", MODEL_FILE])


def python_program(result: SearchResult, arguments: Namespace) -> str:
    """Return a program that does what :func:`train_command` does."""
    if arguments.input:
        columns = {name: value for name in ("text", "label") if (value := getattr(arguments, name))}
        load = _call("read_labelled", str(arguments.input), **columns)
    elif arguments.dataset == "reviews":
        load = _call("load_reviews", return_X_y=True)
    else:
        load = _call("fetch_sentences", arguments.dataset, return_X_y=True)
    best, kind = result.candidates[result.best_index], type(result.classifier)
    steps = {}
    if best.noise is not None:
        maker = PRESETS[best.name].make.__name__
        steps["noise"] = _call(maker, alpha=best.alpha, random_state=best.noise.random_state)
    changed = dict(result.classifier.get_params().items() - kind().get_params().items())
    steps["classifier"] = _call(kind.__name__, **dict(sorted(changed.items())))
    names = sorted([*(code.partition("(")[0] for code in steps.values()), "datasets", "save_model"])
    bundle = f", bundle_vectors={arguments.bundle_vectors}" if arguments.bundle_vectors else ""
    return "\n".join(
        [
            "from sklearn.pipeline import Pipeline",
            f"from sklearn_lingnoise import {', '.join(names)}",
            "",
            f"X, y = datasets.{load}",
            "model = Pipeline([",
            *(f"    ({name!r}, {code})," for name, code in steps.items()),
            "]).fit(X, y)",
            f"save_model(model, {MODEL_FILE!r}{bundle})",
        ]
    )


def _call(function: str, *values: object, **named: object) -> str:
    written = [*map(repr, values), *(f"{name}={value!r}" for name, value in named.items())]
    return f"{function}({', '.join(written)})"
