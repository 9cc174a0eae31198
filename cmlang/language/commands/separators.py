"""Commands for separators."""
