import zipfile

import nltk
import pytest
from nltk.corpus.reader import WordNetCorpusReader

from sklearn_lingnoise import WordNetNoise
from sklearn_lingnoise.linguistics import compile_wordnet
from sklearn_lingnoise.linguistics._wordnet import WordNet

LEMMAS = {"n": ["movie", "motion_picture"], "v": ["love"], "a": ["good", "awful"], "r": ["quickly"]}


class FewLemmas(WordNetCorpusReader):
    def all_lemma_names(self, pos):
        return LEMMAS[pos]

    def map_wn(self):
        """Skip the mapping to other languages' WordNets, which is slow."""


@pytest.mark.filterwarnings("ignore:The multilingual functions")
def test_compiled_and_shipped_tables_hold_what_nltk_reads(shared_data, tmp_path, monkeypatch):
    with zipfile.ZipFile(shared_data / "wordnet" / "wordnet.zip") as archive:
        archive.extractall(tmp_path / "corpora")
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    reader = FewLemmas(nltk.data.find("corpora/wordnet"), None)
    path = compile_wordnet(tmp_path / "own.json.xz", reader)

    for table in (WordNet(path), WordNet()):
        for part, names in LEMMAS.items():
            for name in names:
                senses = table.senses(name.replace("_", " "), part)
                assert [(table.members(sense.synset), sense.uses) for sense in senses] == [
                    ([n.replace("_", " ") for n in lemma.synset().lemma_names()], lemma.count())
                    for lemma in reader.lemmas(name, part)
                ]
        assert table.antonyms("good") >= {"bad", "evil"}
        assert "love" in table.antonyms("hate")
    [noisy] = WordNetNoise.as_published(alpha=0, wordnet=path).perturb(["The movie has a plot."])
    assert noisy.endswith(" has a plot.")
    assert "movie" not in noisy
