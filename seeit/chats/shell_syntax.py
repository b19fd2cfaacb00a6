"""A command line, cut into pipelines of commands. It is never run."""

import re
from typing import NamedTuple

_TOKEN = r"""(?xs)
    (?P<comment>\#[^\n]*)
  | (?P<redirect>(?:\d|&)?>>?[&|]?|<<<|<<-?|<(?!\())
  | (?P<operator>&&|\|\||\|&?|[;&\n()])
  | (?P<word>(?:[$<]\((?:[^()]|\([^()]*+\))*+\)|'[^']*+'|"(?:[^"\\]|\\.)*+"|`[^`]*+`|\\.|[^\s;&|<>()])++)
"""
_WORD_PART = r"""(?s)'([^']*)'|"((?:[^"\\]|\\.)*+)"|\\([^\w.])"""
_HERE_DOCUMENT = r"""(?<!<)<<-?[ \t]*['"]?(\w+)"""


class Command(NamedTuple):
    words: list[str]
    inputs: list[str]
    # Where standard output is sent, if not to the pipe or the terminal.
    outputs: list[str]
    # The command lines inside `$(...)`, `<(...)` and backticks.
    substitutions: list[str]


def parse_pipelines(line: str) -> list[list[Command]]:
    pipelines = [[Command([], [], [], [])]]
    redirect = ""
    for token in re.finditer(_TOKEN, _without_here_documents(line).replace("\\\n", " ")):
        command = pipelines[-1][-1]
        if token["word"]:
            _add_word(command, token["word"], redirect)
        elif token["operator"] in ("|", "|&"):
            pipelines[-1].append(Command([], [], [], []))
        elif token["operator"]:
            pipelines.append([Command([], [], [], [])])
        redirect = token["redirect"] or ""
    filled = ([command for command in pipeline if command.words or command.inputs] for pipeline in pipelines)
    return [pipeline for pipeline in filled if pipeline]


def _add_word(command: Command, raw: str, redirect: str) -> None:
    # A backslash before a letter or a dot is a Windows separator, so it stays.
    word = re.sub(_WORD_PART, lambda part: part[1] or part[2] or part[3] or "", raw)
    if not raw.startswith("'"):
        inner = re.findall(r"[$<]\(((?:[^()]|\([^()]*+\))*+)\)|`([^`]*+)`", raw)
        command.substitutions.extend(parenthesized or quoted for parenthesized, quoted in inner)
    if not redirect:
        command.words.append(word)
    elif redirect == "<":
        command.inputs.append(word)
    elif redirect.lstrip("1&") in (">", ">>", ">|") and word not in (
        "/dev/stdout",
        "/dev/stderr",
        "/dev/tty",
    ):
        command.outputs.append(word)


def _without_here_documents(text: str) -> str:
    kept, terminator = [], ""
    for line in text.split("\n"):
        if terminator:
            terminator = "" if line.strip() == terminator else terminator
            continue
        kept.append(line)
        if "<<" in line and (opening := re.search(_HERE_DOCUMENT, line)):
            terminator = opening[1]
    return "\n".join(kept)
