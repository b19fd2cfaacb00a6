"""Output formats. They only render."""
