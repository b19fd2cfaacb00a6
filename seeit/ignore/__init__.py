"""Ignore files: one pattern, one file, a chain of folders, a walk. Knows no assistant."""
