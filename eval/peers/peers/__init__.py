"""Measures smartfarm beside its peers. See docs/comparison.md."""
