"""The command line: options, output and exit codes."""

COMMANDS = (
    "overview",
    "explain",
    "scan",
    "sources",
    "context",
    "chats",
    "leaks",
    "probe",
    "protect",
    "guard",
    "check",
    "diff",
)
# Python and click both exit with 1 on a crash, which would read as a finding.
CANNOT_ANSWER = 2
INTERRUPTED = 130
