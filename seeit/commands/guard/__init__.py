"""`seeit guard`: hooks that keep keys out of what an assistant sends.

`answering.py` runs in each hook, and `shell.py` around each command. `installing.py` puts them there.
"""
