from ._polarity import compile_polarity as compile_polarity
from ._reversers import MEANING_REVERSERS as MEANING_REVERSERS
from ._wordnet import compile_wordnet as compile_wordnet
