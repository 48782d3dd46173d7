"""Saved models: a versioned format without pickle."""
