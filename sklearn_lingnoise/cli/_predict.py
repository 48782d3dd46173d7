"""``lingnoise predict``."""

from argparse import Namespace

from ..datasets._tables import open_table
from ._files import check_outputs, chunks, row_writer
from ._models import saved_classifier


def run(arguments: Namespace) -> None:
    check_outputs(arguments, arguments.output)
    classifier = saved_classifier(arguments)
    labels = classifier.classes_.tolist()
    columns = ["prediction", *(f"p_{label}" for label in labels)]
    with (
        open_table(arguments.input, text=arguments.text) as table,
        row_writer(arguments, table, columns) as write,
    ):
        for rows, texts in chunks(table):
            probabilities = classifier.predict_proba(texts)
            answers = zip(
                rows,
                probabilities.argmax(axis=1).tolist(),
                probabilities.round(8).tolist(),
                strict=True,
            )
            write([*row, labels[best], *shares] for row, best, shares in answers)
