"""Commands for causal."""
