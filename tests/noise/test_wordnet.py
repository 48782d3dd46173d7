"""WordNet noise follows the paper's distribution."""

from collections import Counter

import pytest
from pocketsphinx import NGramModel, get_model_path

from sklearn_lingnoise import WordNetNoise
from sklearn_lingnoise.linguistics._tables import write_table

SYNONYMS = ["film", "picture", "epic", "motion picture"]
ARPA = """\\data\\
ngram 1=8
ngram 2=3

\\1-grams:
-3\t<unk>\t0
-99\t<s>\t0
-1\t</s>\t0
-1\tthe\t-0.5
-1\tfilm\t0
-1\tpicture\t-0.2
-1.2\tepic\t0
-1\tended\t0

\\2-grams:
-0.1\t<s> the
-1.0\tthe film
-0.3\tepic ended

\\end\\
"""


@pytest.fixture
def noise(tmp_path):
    content = {
        "synsets": ["movie|film|picture", "movie|epic|film|motion picture"],
        "senses": {"n": {"movie": "0 9 1 0"}, "v": {}, "a": {}, "r": {}},
        "antonyms": {},
        "offensive": [],
    }
    wordnet = write_table(tmp_path / "wordnet.json.xz", "wordnet", content)
    return WordNetNoise.as_published(alpha=0.2, wordnet=wordnet, random_state=0)


def assert_drawn_in_proportion(noise, frame, scores):
    counts = Counter(noise.perturb([frame.format("movie")] * 20_000))
    expected = {frame.format(w): 0.8 * score / sum(scores.values()) for w, score in scores.items()}
    expected[frame.format("movie")] = 0.2
    assert counts.keys() <= expected.keys()
    assert {text: counts[text] / 20_000 for text in expected} == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("frame", "spoken"),
    [
        ("We liked the {} a lot.", "we liked the {} a lot"),
        ("it rained . i did n't see the {} .", "i didn't see the {}"),
    ],
)
def test_substitutes_are_weighted_by_sphinxs_score_of_the_whole_sentence(noise, frame, spoken):
    model = NGramModel.readfile(get_model_path("en-us/en-us.lm.bin"))

    def probability(sentence):
        words = ["<s>", *sentence.split(), "</s>"]
        trigrams = (words[max(0, k - 2) : k + 1][::-1] for k in range(1, len(words)))
        return 1.0001 ** sum(map(model.prob, trigrams))

    assert_drawn_in_proportion(noise, frame, {w: probability(spoken.format(w)) for w in SYNONYMS})


def test_substitutes_are_weighted_by_an_arpa_file_as_it_is_now(noise, kenlm, tmp_path):
    path = tmp_path / "tiny.arpa"
    noise.set_params(language_model=path)
    for arpa in (ARPA, ARPA.replace("-1.0\tthe film", "-2.75\tthe film")):
        path.write_text(arpa)
        model = kenlm.Model(str(path))
        scores = {word: 10 ** model.score(f"the {word} ended") for word in SYNONYMS}
        assert_drawn_in_proportion(noise, "The {} ended.", scores)


def test_without_a_model_distinct_substitutes_are_equally_likely(noise):
    noise.set_params(language_model=None)
    assert_drawn_in_proportion(noise, "The {} ended.", dict.fromkeys(SYNONYMS, 1))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Movies ended.", "Epics ended."),
        ("It is a MOVIE.", "It is an EPIC."),
        ('A "movie" ended.', 'An "epic" ended.'),
        ("the movie 's end", "the epic 's end"),
    ],
)
def test_case_number_and_article_follow(noise, text, expected):
    assert expected in noise.set_params(language_model=None).perturb([text] * 100)


def test_missing_and_wrong_files_are_named(noise, tmp_path):
    with pytest.raises(FileNotFoundError, match="no file nowhere"):
        WordNetNoise(language_model="nowhere").perturb(["a movie"])
    noise.wordnet.write_text("movie film")
    with pytest.raises(ValueError, match="not a wordnet table"):
        noise.perturb(["a movie"])
    write_table(noise.wordnet, "polarity", {})
    with pytest.raises(ValueError, match="not a wordnet table"):
        noise.perturb(["a movie"])


def test_no_obscenity_is_brought_in_unless_the_guard_is_off():
    def substitutes(**settings):
        return set(
            WordNetNoise.as_published(alpha=0, **settings).perturb(["a lousy meal"] * 3000, 0)
        )

    assert any("shitty" in text for text in substitutes(language_model=None))
    assert not any("shit" in text for text in substitutes(language_model=None, keep_polarity=True))


def test_defaults_stay_with_the_usual_sense():
    texts = ["They make a movie.", "She says it quickly."] * 50
    assert set(WordNetNoise(alpha=0).perturb(texts, 0)) <= {
        *(f"They make a {word}." for word in ("film", "flick", "pic", "picture")),
        *(f"She says it {word}." for word in ("rapidly", "speedily")),
    }
    compounds = ["The auto mode and the photo quality are fine."]
    assert WordNetNoise(alpha=0).perturb(compounds) == compounds
