"""``lingnoise train``."""

import json
from argparse import Namespace

from .._presets import make_noise, with_noise
from ._files import check_outputs, labelled_data
from ._models import fit_and_save, new_classifier


def run(arguments: Namespace) -> None:
    check_outputs(arguments, arguments.output)
    X, y = labelled_data(arguments)
    noise = (
        None
        if arguments.noise == "none"
        else make_noise(arguments.noise, arguments.alpha, random_state=arguments.seed)
    )
    pipeline = with_noise(noise, new_classifier(arguments, y))
    fit_and_save(pipeline, X, y, arguments.output, arguments)
    classes, epochs = pipeline.classes_.tolist(), pipeline[-1].n_iter_
    if arguments.json:
        alpha = 1.0 if noise is None else noise.alpha
        facts = {
            "model": str(arguments.output),
            "rows": len(X),
            "classes": classes,
            "epochs": epochs,
        }
        print(json.dumps(facts | {"noise": arguments.noise, "alpha": alpha}))
    else:
        print(
            f"Trained for {epochs} epochs on {len(X):,} rows of {len(classes)} classes. "
            f"The model is in {arguments.output}."
        )
