"""File formats: one module each, behind the table in `catalog`.

A module has `read(source)`, which gives a model, or `write(model)`, which gives text, or both.
"""
