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
    description: Whose access the summary compares, or `all`. By default, that of each assistant in use.
    default: ""
  page:
    description: If set, the overview is uploaded as a web page, in an artifact of this name.
    default: ""
  python:
    description: The Python to install seeit with. If it is older than 3.11, a newer one is looked for.
    default: python3

runs:
  using: composite
  steps:
    - name: Install seeit
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      run: |
        cached=("${RUNNER_TOOL_CACHE:-$RUNNER_TEMP}"/Python/3.*/*/{bin/python3,python.exe})
        for python in "$PYTHON" python3 python python3.{20..11} "${cached[@]}" ""; do
          if [ -z "$python" ]; then
            echo "::error title=seeit::No Python 3.11 or later was found: add actions/setup-python before this step."
            exit 2
          fi
          if "$python" -I -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then break; fi
        done
        "$python" -I -m venv "$RUNNER_TEMP/seeit"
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
        PAGE: ${{ inputs.page }}
      run: |
        PATH="$RUNNER_TEMP/seeit/bin:$RUNNER_TEMP/seeit/Scripts:$PATH"
        if [ -n "$BASE" ]; then
          seeit diff --root="$ROOT" ${ASSISTANT:+--assistant="$ASSISTANT"} --format=markdown -- "$BASE...HEAD" \
            >> "$GITHUB_STEP_SUMMARY" ||
            echo "::warning title=seeit diff::No summary: the log gives the cause, most often a shallow clone."
        fi
        if [ -n "$PAGE" ]; then
          seeit overview --root="$ROOT" ${CONFIG:+--config="$CONFIG"} ${ASSISTANT:+--assistant="$ASSISTANT"} --isolated \
            --format=html --output="$RUNNER_TEMP/seeit-overview.html"
        fi
        options=(--root="$ROOT" --format=github)
        if [ -n "$SINCE" ]; then options+=(--since="$SINCE"); fi
        if [ -n "$CONFIG" ]; then options+=(--config="$CONFIG"); fi
        if [ "$STRICT" = true ]; then options+=(--strict); fi
        seeit check "${options[@]}"

    - name: Upload the overview
      if: ${{ !cancelled() && inputs.page != '' }}
      uses: actions/upload-artifact@ea165f8d65b6e75b540449e92b4886f43607fa02 # v4.6.2
      with:
        name: ${{ inputs.page }}
        path: ${{ runner.temp }}/seeit-overview.html
