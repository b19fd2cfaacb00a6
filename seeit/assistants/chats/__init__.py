"""Chat stores: one reader for each, all yielding the same events."""
