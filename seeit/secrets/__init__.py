"""What a key is, and which files are secrets. `decision.py` is where the commands ask."""
