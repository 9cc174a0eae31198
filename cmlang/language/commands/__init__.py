"""The commands, by topic, each with the reason that `why` gives for it. See `registry`."""
