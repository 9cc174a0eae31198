"""The ways in, each a thin layer on one `Session`."""
