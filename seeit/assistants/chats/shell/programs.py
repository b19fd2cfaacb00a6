"""Which programs print files, which of their arguments are files, and what their output says of them."""

import re
from itertools import pairwise
from typing import NamedTuple

LONGEST_PATH = 1024
_COMPLAINT = re.compile(
    r"(?i): (?:operation not permitted|permission denied|no such file|is a directory|binary file)"
)


class Printer(NamedTuple):
    """A program that prints files. Its options are space-separated, and may be bundled, as in `-rq`."""

    takes_value: str = ""
    # The first operand is a pattern or a script, unless one of these options gave it.
    script_options: str = ""
    # With one of these it prints no text of the file.
    silent_with: str = ""
    # With one of these it searches folders; `*` if it always does.
    recurses_with: str = ""
    # Its options are whole words after one dash, in any letter case.
    is_powershell: bool = False
    # Its options may start with a slash, as on Windows.
    has_slash_options: bool = False


class Printing(NamedTuple):
    operands: list[str]
    recurses: bool
    # An operand follows a long option that may take a value, so any of them may be the pattern.
    is_in_doubt: bool


_GREP = Printer(
    takes_value="-A -B -C -m -e -f -d -D --include --exclude --exclude-dir --max-count --regexp --file "
    "--context --after-context --before-context",
    script_options="-e -f --regexp --file",
    silent_with="-q -l -L -c --quiet --silent --count --files-with-matches --files-without-match",
    recurses_with="-r -R --recursive",
)
_RIPGREP = _GREP._replace(
    takes_value=f"{_GREP.takes_value} -g -t -T -r -j -M -E --glob --iglob --type --type-not --replace",
    silent_with=f"{_GREP.silent_with.replace('-L ', '')} --files",
    recurses_with="*",
)
_SED_SCRIPT = "-e -f --expression --file"
_GET_CONTENT = Printer(
    "-totalcount -tail -head -first -last -encoding -readcount -delimiter", is_powershell=True
)
_SELECT_STRING = Printer(
    "-pattern -context -encoding", script_options="-pattern", silent_with="-quiet", is_powershell=True
)

PRINTERS = {
    **dict.fromkeys(["cat", "tac", "less", "more", "type", "rev", "uniq", "zcat", "expand"], Printer()),
    **dict.fromkeys(["head", "tail"], Printer("-n -c --lines --bytes")),
    **dict.fromkeys(["bat", "batcat"], Printer("-l -r --style --language --line-range --paging")),
    **dict.fromkeys(["grep", "egrep", "fgrep", "zgrep"], _GREP),
    **dict.fromkeys(["awk", "gawk", "mawk"], Printer("-F -v -f", script_options="-f", silent_with="-i")),
    **dict.fromkeys(
        ["jq", "yq"], Printer("-f --indent --arg --argjson", script_options="-f", silent_with="-i")
    ),
    "rg": _RIPGREP,
    "sed": Printer(_SED_SCRIPT, script_options=_SED_SCRIPT, silent_with="-i --in-place"),
    "sort": Printer("-k -t -S -T", silent_with="-o -c -C --output --check"),
    "cut": Printer("-d -f -c -b"),
    "nl": Printer("-b -s -w -v -n"),
    "paste": Printer("-d"),
    "column": Printer("-s -c"),
    "fold": Printer("-w"),
    "diff": Printer("-U -C -x", silent_with="-q --brief"),
    "strings": Printer("-n -t"),
    "base64": Printer("-w", silent_with="-o"),
    "xxd": Printer("-l -s -c -g"),
    "od": Printer("-A -t -N -j"),
    "hexdump": Printer("-n -s -e"),
    "findstr": Printer(script_options="/c", has_slash_options=True),
    **dict.fromkeys(["get-content", "gc"], _GET_CONTENT),
    **dict.fromkeys(["select-string", "sls"], _SELECT_STRING),
}
# They print what is piped to them, and take no file to print.
FILTERS = {"tr", "tee", "select-object", "where-object", "sort-object", "out-string", "out-host"}
# They consume what is piped to them without showing it.
SINKS = {"wc", "md5sum", "sha1sum", "sha256sum", "shasum", "cksum", "pbcopy", "xclip", "clip", "true"}
SINKS |= {"measure-object", "out-file", "out-null", "set-content", "set-clipboard"}
ECHOES = {"echo", "printf", "write-output", "write-host"}
WRAPPERS = {"sudo", "env", "command", "time", "timeout", "nice", "exec", "do", "then", "else", "if", "!"}
SHELLS = {"sh", "bash", "zsh", "dash", "cmd", "powershell", "pwsh"}
# What these print cannot be compared with a file: it is encoded, or is an older version.
NOT_AS_ON_DISK = (
    r"(?<![\w.-])(?:base64|base32|xxd|od|hexdump|rev|openssl)\b(?![/.-])|b64encode|ToBase64"
    # Only the first `git` of each command is tried, which keeps the search linear.
    r"|(?:^|[|;&])(?>[^|;&]*?\bgit\b)[^|;&]*?\b(?:show|diff|cat-file)\b"
)
# They take a file and print none of its text.
_SILENT = """
    ls dir tree stat file du find fd test [ [[ realpath readlink dirname basename which cd pushd popd
    mkdir rmdir touch rm del cp mv ln chmod chown tar zip open code export
    get-childitem test-path remove-item copy-item
"""
KNOWN = {*PRINTERS, *FILTERS, *SINKS, *_SILENT.split()}


def printing(program: str, arguments: list[str]) -> Printing | None:
    """What a program prints. None if the program is unknown, or if its options silence it."""
    printer = PRINTERS.get(program)
    if printer is None:
        return None
    options, operands = _read_arguments(arguments, printer)
    if options.intersection(printer.silent_with.split()):
        return None
    has_script_operand = printer.script_options and not options.intersection(printer.script_options.split())
    recurses = printer.recurses_with == "*" or not options.isdisjoint(printer.recurses_with.split())
    given = set(operands)
    is_in_doubt = bool(printer.script_options) and any(
        option.startswith("--") and option[2:] and "=" not in option and word in given
        for option, word in pairwise(arguments)
    )
    return Printing(operands[1:] if has_script_operand else operands, recurses, is_in_doubt)


def _read_arguments(arguments: list[str], printer: Printer) -> tuple[set[str], list[str]]:
    """Splits a program's arguments into its options and its operands."""
    takes_value = printer.takes_value.split()
    options: set[str] = set()
    operands: list[str] = []
    remaining = iter(arguments)
    for argument in remaining:
        if argument == "--":
            operands += remaining
        elif printer.has_slash_options and argument.startswith("/"):
            options.add(argument[:2].lower())
        elif not argument.startswith(("-", "+")):
            operands.append(argument)
        else:
            given, has_value = _options_in(argument, printer)
            options.update(given)
            if given and given[-1] in takes_value and not has_value:
                # The `--arg` options of jq take a name as well as a value.
                for _ in range(2 if given[-1].startswith("--arg") else 1):
                    next(remaining, None)
    return options, operands


def _options_in(argument: str, printer: Printer) -> tuple[list[str], bool]:
    """The options in one argument, and whether the value of the last one is attached to it."""
    if printer.is_powershell or argument.startswith("--"):
        name, equals, _ = (argument.lower() if printer.is_powershell else argument).partition("=")
        return [name], bool(equals)
    given = []
    for index, letter in enumerate(argument[1:], start=2):
        given.append(f"-{letter}")
        if given[-1] in printer.takes_value.split():
            return given, index < len(argument)
    return given, False


def grep_hits(output: str, *, headings: bool) -> dict[str, list[int]]:
    """The files and lines in grep's output. They are guesses, because a file's text can look like a path."""
    hits: dict[str, list[int]] = {}
    heading = ""
    for line in output.split("\n"):
        line = line[:LONGEST_PATH].strip()
        if heading and (numbered := re.match(r"(\d{1,9})[:|-]", line)):
            hits.setdefault(heading, []).append(int(numbered[1]))
        elif prefixed := re.match(r"((?:\w:)?[^:]+):(?:(\d{1,9}):)?", line):
            path, number = prefixed.groups()
            if not _COMPLAINT.match(line, len(path)):
                hits.setdefault(path, []).extend([int(number)] if number else [])
        elif headings and line != "--":
            heading = line
    return hits


def complains_of(output: str, path: str) -> bool:
    """Whether a program said that it could not read a path."""
    if f"{path}:" not in output and f"{path}'" not in output:
        return False
    subject = rf"(?m)^(?:\S+: )?(?:can(?:'t|not) \w+ )?'?{re.escape(path)}'?(?: for reading)?(?=:)"
    return any(_COMPLAINT.match(output, match.end()) for match in re.finditer(subject, output))
