"""The readers of Cursor's chat stores."""
