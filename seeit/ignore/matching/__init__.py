"""Whether a pattern matches a name: its syntax, its glob, and the index in front of many globs."""
