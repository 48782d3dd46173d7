import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_lingnoise.neural._tokens import tokenise


def rows(*texts):
    words, ids, bounds = tokenise(texts)
    return [[words[i] for i in ids[a:b]] for a, b in zip(bounds, bounds[1:], strict=False)]  # noqa: RUF007


@pytest.mark.parametrize(
    "text",
    [
        "It doesn't work.",
        "it does n't work .",
        "it doesn 't work .",
        "IT DOES N 'T\tWORK...",
        "It doesn’t work.",
    ],
)
def test_spellings_of_one_sentence_agree(text):
    assert rows(text) == [["it", "does", "n't", "work", "."]]


def test_clitics_hyphens_quotes_and_accents():
    assert rows("I'm well-read, 'said' Zoe\u0308's 3D") == [
        ["i", "'m", "well", "read", ",", "'", "said", "'", "zoë", "'s", "3d"]
    ]


@given(st.lists(st.text(st.characters() | st.sampled_from("nt' -s")), max_size=5))
def test_a_row_does_not_depend_on_its_neighbours(texts):
    assert rows(*texts) == [rows(text)[0] for text in texts]
    words = tokenise(texts).words
    assert len(set(words)) == len(words)
    assert all(word.split() == [word] for word in words)
