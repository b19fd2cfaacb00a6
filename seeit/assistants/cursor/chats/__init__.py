"""Cursor's chat stores."""
