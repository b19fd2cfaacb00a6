"""Which files' text is in what a chat sent. The text stays in memory, and is never printed."""
