"""The folder opened in the editor and what surrounds it: files, git, settings, configuration."""
