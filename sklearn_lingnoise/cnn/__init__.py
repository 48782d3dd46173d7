"""The Kim CNN: classifier, network and CPU kernels."""
