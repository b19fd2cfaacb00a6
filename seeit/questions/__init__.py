"""The parts of one answer, each worked out on its own: presence, search, content, advice."""
