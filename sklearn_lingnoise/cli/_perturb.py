"""``lingnoise perturb``."""

import itertools
from argparse import Namespace

import numpy as np

from .._presets import make_noise
from ..datasets._tables import open_table
from ..noise._edit_table import EditTable, show_edits
from ._files import check_outputs, chunks, row_writer


def run(arguments: Namespace) -> None:
    if arguments.show and (arguments.output or arguments.json):
        raise ValueError("--show prints for people to read, and cannot go with --output or --json.")
    check_outputs(arguments, arguments.output)
    noise = make_noise(arguments.noise, arguments.alpha, protect=arguments.protect)
    # The first chunk is what `noise.perturb(texts, seed)` gives; later ones need seeds of their own.
    seeds = itertools.chain(
        [arguments.seed], itertools.repeat(np.random.default_rng(arguments.seed))
    )
    with open_table(arguments.input, text=arguments.text) as table:
        draws = (
            (rows, noise.set_params(random_state=seed).fit_transform(texts))
            for (rows, texts), seed in zip(chunks(table), seeds, strict=False)
        )
        if arguments.show:
            first_row = 1
            for rows, noisy in draws:
                print(
                    EditTable(
                        [
                            text._replace(row=first_row + text.row)
                            for text in show_edits(noisy).texts
                        ]
                    )
                )
                first_row += len(rows)
            return
        with row_writer(arguments, table) as write:
            for rows, noisy in draws:
                for row, text in zip(rows, noisy, strict=True):
                    row[table.text_column] = text
                write(rows)
