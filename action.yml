name: seeit
description: Check ignore files for coding assistants, and summarize which files a change exposes or hides.
branding:
  icon: eye
  color: purple

inputs:
  root:
    description: The folder that people open in the editor.
    default: .
  base:
    description: The revision to compare with in the job summary. Empty for no comparison.
    default: ${{ github.event.pull_request.base.sha }}
  since:
    description: Report only the findings that are new since this revision.
    default: ""
  config:
    description: A configuration file to use in place of seeit.toml.
    default: ""
  strict:
    description: Fail on warnings too.
    default: "false"
  assistant:
    description: Whose access the summary compares, or `all`.
    default: cursor
  python:
    description: A Python 3.11 or later to install seeit with.
    default: python3

runs:
  using: composite
  steps:
    - name: Install seeit
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/seeit"
        PATH="$RUNNER_TEMP/seeit/bin:$RUNNER_TEMP/seeit/Scripts:$PATH"
        python -I -m pip install --quiet "$GITHUB_ACTION_PATH"

    - name: Check ignore files
      shell: bash
      env:
        ROOT: ${{ inputs.root }}
        BASE: ${{ inputs.base }}
        SINCE: ${{ inputs.since }}
        CONFIG: ${{ inputs.config }}
        STRICT: ${{ inputs.strict }}
        ASSISTANT: ${{ inputs.assistant }}
      run: |
        PATH="$RUNNER_TEMP/seeit/bin:$RUNNER_TEMP/seeit/Scripts:$PATH"
        if [ -n "$BASE" ]; then
          seeit diff --root="$ROOT" --assistant="$ASSISTANT" --format=markdown -- "$BASE...HEAD" \
            >> "$GITHUB_STEP_SUMMARY" ||
            echo "::warning title=seeit diff::No summary: the log gives the cause, most often a shallow clone."
        fi
        options=(--root="$ROOT" --format=github)
        if [ -n "$SINCE" ]; then options+=(--since="$SINCE"); fi
        if [ -n "$CONFIG" ]; then options+=(--config="$CONFIG"); fi
        if [ "$STRICT" = true ]; then options+=(--strict); fi
        seeit check "${options[@]}"
