"""Chat stores. Each store has its own reader, and all readers yield the same events."""
