"""File formats: one module each, behind the table in `catalog`.

A module has `write(model)`, which gives text. If its format is read, it has `read(source)`, or
for XML `read_bytes(content, name)`, which gives a model.
"""
