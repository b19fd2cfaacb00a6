"""The shared records, the workspace, files, git and parsers. It knows no assistant."""
