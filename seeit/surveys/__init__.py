"""Questions about many files at once: a scan, a chat's window, leaks, two revisions."""
