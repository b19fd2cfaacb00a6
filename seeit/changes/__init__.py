"""What an edit or a commit does to access, and the trial that every edit must pass."""
