"""Linguistic knowledge: analysis, WordNet, language models, inflection and table builders."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
