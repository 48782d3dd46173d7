"""Robust text models, trained on linguistically plausible noise, for scikit-learn."""

import lazy_loader

# Names load on first use, so that importing the package loads neither torch nor spaCy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

__version__ = "0.1.0"
