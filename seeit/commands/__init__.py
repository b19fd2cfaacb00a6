"""What each command works out. Nothing here prints."""
