"""The machinery behind `solve` and `evaluate`."""
