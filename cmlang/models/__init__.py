"""The immutable values. Each checks itself when it is made, and `str` gives its source."""
