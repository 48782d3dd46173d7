from ._compression import compile_compression as compile_compression
from ._counter_fitting import counter_fit as counter_fit
from ._neighbours import compile_neighbours as compile_neighbours
from ._polarity import compile_polarity as compile_polarity
from ._reversers import MEANING_REVERSERS as MEANING_REVERSERS
from ._wordnet import compile_wordnet as compile_wordnet
