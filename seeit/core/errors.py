"""The error that users see. It is apart from the records, so that the guard's hooks need not load those."""


class SeeitError(Exception):
    """Bad usage, or input that prevents an answer. The message is one line and names the cause."""
