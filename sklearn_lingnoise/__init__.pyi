from . import datasets as datasets
from . import evaluation as evaluation
from . import linguistics as linguistics
from . import resources as resources
from ._noisy_texts import NoisyTexts as NoisyTexts
from .cnn._classifier import KimCNNClassifier as KimCNNClassifier
from .noise._base import BaseNoise as BaseNoise
from .noise._compression import CompressionNoise as CompressionNoise
from .noise._dropout import WordDropout as WordDropout
from .noise._erg import ERGNoise as ERGNoise
from .noise._typos import TypoNoise as TypoNoise
from .noise._union import StochasticUnion as StochasticUnion
from .noise._union import make_stochastic_union as make_stochastic_union
from .noise._wordnet import WordNetNoise as WordNetNoise

__version__: str
