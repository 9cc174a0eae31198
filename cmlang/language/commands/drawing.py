"""Commands for drawing."""
