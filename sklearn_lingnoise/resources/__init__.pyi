from ._download import ResourceError as ResourceError
from ._erg import fetch_erg as fetch_erg
from ._folders import cache_folder as cache_folder
from ._folders import clear_cache as clear_cache
from ._folders import data_folder as data_folder
from ._pipelines import fetch_pipeline as fetch_pipeline
from ._vectors import WordVectors as WordVectors
from ._vectors import load_vectors as load_vectors
