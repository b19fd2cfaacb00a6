- id: seeit
  name: seeit
  description: Check that ignore files keep from the model what they seem to.
  entry: seeit check
  language: python
  # A deleted ignore file is never passed to a hook, and any new file can change an answer.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: seeit-staged
  name: seeit-staged
  description: Stop a commit that exposes a secret to a coding assistant, or breaks an ignore file.
  entry: seeit check --staged
  language: python
  # A guessed password is only a warning, and pre-commit hides the output of a hook that passes.
  verbose: true
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
