"""Commands for transformations."""
