"""From text to values: the parser, the session, the table of commands, and printing."""
