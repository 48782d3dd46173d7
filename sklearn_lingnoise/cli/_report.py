"""The search's report: one self-contained HTML page."""

import base64
import io
import shlex
from argparse import Namespace
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import sklearn
from markupsafe import Markup
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from .._presets import PRESETS
from ..evaluation import AlphaSearchDisplay, SearchResult
from ..evaluation._search_result import points
from ..noise._edit_table import show_edits
from ..resources._folders import replacing

_EXAMPLES_A_NOISE = 3
_EXAMPLE_LENGTHS = range(30, 240)


def write_report(path: Path, result: SearchResult, texts: list[str], arguments: Namespace) -> None:
    """Write the page. Jinja escapes everything that is not marked as ours."""
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters |= {
        "percent": lambda share: f"{100 * np.mean(share):.1f}",
        "points": points,
    }
    template = environment.from_string(
        Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    )
    page = template.render(
        result=result,
        source=arguments.input.name if arguments.input else arguments.dataset or "reviews",
        built_in=not arguments.input and arguments.dataset in (None, "reviews"),
        plots=_plots(result),
        examples=_examples(result, texts),
        python=_python_for_winner(result, arguments),
        command=_train_command(result, arguments),
    )
    with replacing(path) as partial:
        partial.write_text(page, encoding="utf-8", errors="replace")


def _plots(result: SearchResult) -> dict[str, str]:
    displays = {
        name: AlphaSearchDisplay.from_result(
            result, name, ax=Figure((4.2, 3.1), layout="constrained").subplots()
        )
        for name in dict.fromkeys(candidate.name for candidate in result.candidates[1:])
    }
    lows, highs = zip(*(display.ax_.get_ylim() for display in displays.values()), strict=True)
    images = {}
    for name, display in displays.items():
        display.ax_.set(title=name, xlim=(-0.04, 1.04), ylim=(min(lows), max(highs)))
        display.ax_.yaxis.set_major_formatter(PercentFormatter(1))
        display.ax_.spines[["top", "right"]].set_visible(False)
        svg = io.BytesIO()
        display.figure_.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        images[name] = base64.b64encode(svg.getvalue()).decode()
    return images


def _examples(result: SearchResult, texts: list[str]) -> dict[str, list[Markup]]:
    readable = list(dict.fromkeys(text for text in texts if len(text) in _EXAMPLE_LENGTHS)) or texts
    sample = readable[:: max(1, len(readable) // 40)]
    shown = result.candidates[result.runner_up_index]
    noises: dict[str, Any] = {f"Training noise: {shown}": shown.noise}
    noises |= {
        f"Test noise: {name} at α={noise.alpha:g}": noise
        for name, noise in result.test_noises.items()
    }
    examples = {}
    for number, (title, noise) in enumerate(noises.items()):
        noisy = (
            sklearn.clone(noise)
            .set_params(random_state=0)
            .fit_transform(np.roll(np.array(sample, object), -6 * number))
        )
        examples[title] = [
            Markup(text.html()) for text in show_edits(noisy).texts[:_EXAMPLES_A_NOISE]
        ]
    return examples


def _python_for_winner(result: SearchResult, arguments: Namespace) -> str:
    """Return a program that fits and saves the recommended Pipeline."""
    if arguments.input:
        columns = "".join(
            f", {name}={value!r}"
            for name in ("text", "label")
            if (value := getattr(arguments, name))
        )
        load = f"read_labelled({str(arguments.input)!r}{columns})"
    elif arguments.dataset in (None, "reviews"):
        load = "load_reviews(return_X_y=True)"
    else:
        load = f"fetch_sentences({arguments.dataset!r}, return_X_y=True)"
    best = result.candidates[result.best_index]
    with sklearn.config_context(print_changed_only=True):
        steps = {"classifier": " ".join(repr(result.classifier).split())}
    if best.noise is not None:
        maker = PRESETS[best.name].make.__name__
        steps = {
            "noise": f"{maker}(alpha={best.alpha:g}, random_state={best.noise.random_state})"
        } | steps
    names = sorted([*(code.partition("(")[0] for code in steps.values()), "datasets", "save_model"])
    return "\n".join(
        [
            "from sklearn.pipeline import Pipeline",
            f"from sklearn_lingnoise import {', '.join(names)}",
            "",
            f"X, y = datasets.{load}",
            "model = Pipeline([",
            *(f"    ({name!r}, {code})," for name, code in steps.items()),
            "]).fit(X, y)",
            "save_model(model, 'winner.model')",
        ]
    )


def _train_command(result: SearchResult, arguments: Namespace) -> str:
    best = result.candidates[result.best_index]
    options = {
        name: getattr(arguments, name) for name in ("text", "label", "embeddings", "epochs", "seed")
    }
    options = {
        "noise": best.name,
        "alpha": None if best.noise is None else f"{best.alpha:g}",
    } | options
    words = [f"--{name}={value}" for name, value in options.items() if value]
    source = (
        ["--", str(arguments.input)]
        if arguments.input
        else [f"--dataset={arguments.dataset or 'reviews'}"]
    )
    return shlex.join(["lingnoise", "train", "-o", "winner.model", *words, *source])
