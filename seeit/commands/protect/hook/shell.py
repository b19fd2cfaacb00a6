"""Which commands of a shell script can stop a commit. In doubt, a command cannot."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

_MOST_CHARACTERS = 64 * 1024
# A word is made of quoted parts, escapes and plain characters, as `a"b c"\;` is.
_WORD = r"""(?: '[^']*' | `[^`]*` | "(?:\\.|[^"\\])*+" | \\. | [^\s;&|()<>'"`\\] )++"""
_TOKEN = rf"""(?msx)
    \\\n | \#[^\n]*
  | <<-?[ ]*['"\\]?(?P<mark>[A-Za-z_]\w*) .*? (?:^\t*(?P=mark)$|\Z)  # a here-document
  | [\d&]?[<>]+[&|]?[ ]*{_WORD}                                      # a redirection
  | (?P<operator> && | \|\| | [;&|()\n] )
  | (?P<word> {_WORD} )
  | ['"`].*                                                          # a quote that is never closed
"""
_BLOCK_ENDS = {"if": "fi", "case": "esac", "for": "done", "while": "done", "until": "done", "{": "}"}
_KEYWORDS = {"if", "then", "elif", "else", "while", "until", "do", "{"}
_JOINERS = ("&&", "||", "|")
_ENDS = ("\n", ";")


class Command(NamedTuple):
    """One command. `spans` are the places of its words, and `before` and `after` the operators round it."""

    words: list[str]
    spans: list[tuple[int, int]]
    before: str
    after: str
    is_nested: bool
    # Every commit that goes through has run this command, and it has not failed.
    is_gate: bool = False


def is_shell_script(text: str) -> bool:
    """Git gives a script that names no interpreter to `sh`."""
    if "\0" in text:
        return False
    names_a_shell = re.match(r"#![ \t]*\S*/(?:env +(?:-S +)?)?(?:a|ba|da|z|k)?sh(?:\s|$)", text)
    return bool(names_a_shell) or not text.startswith("#!")


def commands_in(text: str, *, stops_on_error: bool = False) -> list[Command]:
    """The commands of a script, up to the first `exit` or `exec` that always ends it."""
    if len(text) > _MOST_CHARACTERS:
        # The `:` stands for the rest, so that no command is taken for the last one.
        text = text[: text.rfind("\n", 0, _MOST_CHARACTERS) + 1] + ":"
    stops_on_error = stops_on_error or bool(re.match(r"#!.* -[a-z]*e", text))
    commands = list(_split(text))
    is_reached, list_end = True, 0
    for position, command in enumerate(commands):
        # A failure skips the rest of an `&&` list.
        list_end = max(list_end, position)
        while commands[list_end].after == "&&" and list_end + 1 < len(commands):
            list_end += 1
        following = commands[list_end + 1] if list_end + 1 < len(commands) else None
        if is_reached and _failure_ends_the_script(command, commands[list_end], following, stops_on_error):
            commands[position] = command._replace(is_gate=True)
        if _ends_the_script(command) and not command.is_nested and command.before not in _JOINERS:
            return commands[: position + 1]
        if _leaves_the_folder(command) or (_ends_the_script(command) and not _exits_with_failure(command)):
            is_reached = False
        stops_on_error = _stops_on_error_after(command, stops_on_error)
    return commands


def _split(text: str) -> Iterator[Command]:
    block_ends: list[str] = []
    words: list[re.Match[str]] = []
    before = "\n"
    for token in re.finditer(_TOKEN, text + "\n"):
        word, operator = token["word"], token["operator"]
        if word and (not words or words[0][0] == "function"):
            _follow_blocks(block_ends, word)
        if word and (words or word not in _KEYWORDS):
            words.append(token)
        if not operator:
            continue
        if words:
            spans = [match.span() for match in words]
            texts = [_unquoted(match[0]) for match in words]
            yield Command(texts, spans, before, after=operator, is_nested=bool(block_ends))
        # After `&&`, `||` or `|`, a list goes on in the next line.
        if words or operator != "\n" or before not in _JOINERS:
            before = operator
        words = []
        _follow_blocks(block_ends, operator)


def _follow_blocks(block_ends: list[str], token: str) -> None:
    if token == "(":
        block_ends.append(")")
    elif token in _BLOCK_ENDS:
        block_ends.append(_BLOCK_ENDS[token])
    elif block_ends and token == block_ends[-1]:
        block_ends.pop()


def _unquoted(word: str) -> str:
    try:
        return " ".join(shlex.split(word))
    except ValueError:
        return word


def _failure_ends_the_script(
    command: Command, last: Command, following: Command | None, stops_on_error: bool
) -> bool:
    """`last` ends the `&&` list that the command is in, and `following` comes after that list."""
    if command.is_nested or command.before in ("||", "|"):
        return False
    is_alone = command.before != "&&" and command.after in _ENDS
    if is_alone and (stops_on_error or command.words[0] == "exec"):
        return True
    if last.is_nested:
        return False
    if following is None:
        return last.after in _ENDS
    if last.after == "||":
        return not following.is_nested and _exits_with_failure(following)
    return last.after in _ENDS and _passes_the_status_on(following)


def _ends_the_script(command: Command) -> bool:
    # With only redirections, `exec` goes on.
    return command.words[0] in ("exit", "return") or (command.words[0] == "exec" and len(command.words) > 1)


def _passes_the_status_on(command: Command) -> bool:
    return command.words in (["exit"], ["exit", "$?"])


def _exits_with_failure(command: Command) -> bool:
    if _passes_the_status_on(command):
        return command.before == "||"
    return bool(re.fullmatch(r"(?:exit|return) [1-9]\d?", " ".join(command.words)))


def _leaves_the_folder(command: Command) -> bool:
    return command.words[0] in ("cd", "pushd") and command.words[1:] != ["$(git rev-parse --show-toplevel)"]


def _stops_on_error_after(command: Command, stopped_before: bool) -> bool:
    line = " ".join(command.words)
    if re.match(r"set\b.* \+(?:[a-z]*e|o errexit)", line):
        return False
    if command.is_nested or command.before in _JOINERS:
        return stopped_before
    # The file that husky 8 has each hook load runs the hook again with `sh -e`.
    return stopped_before or bool(re.match(r"set\b.* -(?:[a-z]*e|o errexit)|\. .*/_/husky\.sh$", line))
