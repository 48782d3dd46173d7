"""The noises. Their public names are in the top-level package."""
