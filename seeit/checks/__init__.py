"""`seeit check`: its rules, allow-comments, and repairs."""
