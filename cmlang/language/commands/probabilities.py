"""Commands for probabilities."""
