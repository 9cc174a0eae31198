"""Pictures of models: as text for a terminal, and as files.

A `Figure` says what to show. `terminal` gives it as text. `page` sets it out as a `Scene` of
shapes, which `svg`, `tikz` and `cairo` write. Only `graphviz` touches the `draw` extra, and no
name reaches it but as an escaped label.
"""
