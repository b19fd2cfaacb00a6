"""A broken `[expect]` entry."""

from collections.abc import Iterable, Iterator

from seeit.assistants import DEFAULT, assistants_named
from seeit.assistants.base import Assistant, Blocker
from seeit.assistants.instructions import InstructionFiles
from seeit.checks.project import Project
from seeit.checks.rule import Hit, Rule
from seeit.checks.syntax import diagnose
from seeit.ignore.access import AccessResolver, AccessResult
from seeit.ignore.examples import FILLERS, examples
from seeit.ignore.matcher import Matcher
from seeit.ignore.matching.dialects import GIT
from seeit.ignore.matching.pattern import Pattern, parse_patterns
from seeit.workspace.tree import is_outside, split

_DEFAULT_LIST = "defaults"
# A stored `all` must keep passing when seeit learns of another assistant.
_ALL_IN_FORMAT_1 = ("cursor", "cursor-cli", "claude-code", "gemini-cli")


def find(project: Project) -> Iterator[Hit]:
    config = project.config
    if not (config.blocked or config.findable):
        return
    sound = [line for line in config.blocked if not diagnose(Pattern(0, line), expands_braces=False)]
    to_block = Matcher(sound)
    for key, lines in (("blocked", config.blocked), ("findable", config.findable)):
        yield from _faulty_entries(project, key, lines)
    named = (assistant for name in config.assistants or (DEFAULT,) for assistant in assistants_named(name))
    for assistant in {assistant.name: assistant for assistant in named}.values():
        resolver = project.resolver if assistant.name == DEFAULT else assistant.resolver(project.workspace)
        probes = [*project.paths, *_invented(project, resolver)] if config.blocked else []
        for pattern, path, access_result in _first_failures(to_block, probes, resolver, "blocked"):
            yield _hit(
                project,
                "blocked",
                assistant,
                pattern,
                _not_blocked(path, access_result, pattern, assistant.blocker(project.workspace)),
            )
        if config.blocked:
            yield from _ways_past(project, to_block, resolver, assistant)
        tracked = (
            (path for path in _tracked(project) if not to_block.covering(path)) if config.findable else ()
        )
        for pattern, path, access_result in _first_failures(
            Matcher(config.findable), tracked, resolver, "findable"
        ):
            rule = access_result.reasons[0]
            by = f" by {rule.source} (`{rule.pattern}`)" if rule.pattern else f": it {rule.message}"
            yield _hit(project, "findable", assistant, pattern, f"{path} is {access_result.access}{by}")


def _ways_past(
    project: Project, to_block: Matcher, resolver: AccessResolver, assistant: Assistant
) -> Iterator[Hit]:
    """The block holds, so these are no errors; but the file's text gets in without a read."""
    for path, instruction in InstructionFiles(resolver, assistant.instructions).for_paths(()).items():
        is_sent = instruction.when == "always" and instruction.if_blocked == "sent"
        if is_sent and not is_outside(path) and (pattern := to_block.covering(path)):
            hit = _hit(
                project, "blocked", assistant, pattern, f"{path} {instruction.message}, whatever blocks it"
            )
            yield hit._replace(subject=f"{hit.subject} sent", severity="warning")
    searched = {}
    for path in project.paths if assistant.close_search else ():
        if pattern := to_block.covering(path):
            access = resolver.resolve(path)
            if access.access == "blocked" and access.channels.search == "yes":
                searched[pattern] = path
    for pattern, path in searched.items():
        shown = (
            f"its {assistant.search_name} still shows {path}; ask seeit about that file for what closes it"
        )
        hit = _hit(project, "blocked", assistant, pattern, shown)
        yield hit._replace(subject=f"{hit.subject} searched", severity="note")


def _faulty_entries(project: Project, key: str, lines: tuple[str, ...]) -> Iterator[Hit]:
    """An entry that matches nothing would hold for ever."""
    for pattern in parse_patterns(enumerate(lines), GIT):
        if diagnosis := diagnose(pattern, expands_braces=False):
            detail = f"`{pattern.text}` {diagnosis[0]}, so it can match nothing"
            yield Hit(
                project.config.file,
                project.config.line_of(key, pattern.text),
                f"{key} {pattern.text}",
                detail,
            )


def _tracked(project: Project) -> Iterator[str]:
    git_files = project.git_files
    for batch in git_files.batches:
        for name in batch.files:
            path = batch.folder.path + name
            if _DEFAULT_LIST not in batch.chain(name).excluded_by and (
                git_files.is_tracked(path) or not git_files.tracked
            ):
                yield path


def _invented(project: Project, resolver: AccessResolver) -> Iterator[str]:
    """Paths to come: at the top, deeper down, beside each ignore file, and where a `!` points."""
    wanted = parse_patterns(enumerate(project.config.blocked), GIT)
    # Filling a `!` line's stars with an expected name finds a path that both take in.
    names = (
        *FILLERS,
        *(split(example)[1] for pattern in wanted for example in examples(pattern, deep=False)[:1]),
    )
    layers = {
        layer
        for batch in project.git_files.batches
        for layer in batch.folder.scope.layers
        if not layer.variant
    }
    layers.update(resolver.evaluator.folder("").scope.layers)
    folders = {"": None} | dict.fromkeys(
        sorted(layer.folder for layer in layers if not layer.folder.startswith("/"))
    )
    for layer in sorted(layers, key=lambda layer: (layer.file, layer.folder, layer.stage.kind)):
        negations = (pattern for pattern in layer.index.patterns if pattern.negated)
        for path in (
            layer.folder + example
            for pattern in negations
            for example in examples(pattern, names, deep=False)
        ):
            yield _as_file(path)
            folders[path if path.endswith("/") else path.rpartition("/")[0] + "/"] = None
    for pattern in wanted:
        for example in examples(pattern, (*FILLERS, "")):
            places = folders if pattern.floats else ("",)
            yield from (_as_file(folder.lstrip("/") + example) for folder in places)


def _as_file(path: str) -> str:
    return f"{path}{FILLERS[0]}.txt" if path.endswith("/") else path


def _first_failures(
    matcher: Matcher, paths: Iterable[str], resolver: AccessResolver, access: str
) -> list[tuple[Pattern, str, AccessResult]]:
    failures: dict[Pattern, tuple[Pattern, str, AccessResult]] = {}
    for path in paths:
        if (pattern := matcher.covering(path)) and pattern not in failures:
            access_result = resolver.resolve(path)
            if access_result.access != access or (access == "blocked" and access_result.disputes):
                failures[pattern] = pattern, path, access_result
    return list(failures.values())


def _not_blocked(path: str, access_result: AccessResult, pattern: Pattern, blocker: Blocker) -> str:
    state = (
        access_result.access
        if access_result.access != "blocked"
        else f"blocked only on a disputed reading ({access_result.disputes[0].message})"
    )
    return f"{path} is {state}; add `{blocker.entry(pattern.text)}` to {blocker.place}"


def _hit(project: Project, key: str, assistant: Assistant, pattern: Pattern, shown: str) -> Hit:
    config = project.config
    whose = f" for {assistant.name}" if config.assistants else ""
    detail = f"`{pattern.text}` should be {key}{whose}, but {shown}"
    is_binding = assistant.name in (*_ALL_IN_FORMAT_1, *config.assistants)
    if not is_binding:
        detail += f" (only a note, until `assistants` names {assistant.name})"
    subject = f"{key} {pattern.text} {assistant.name}"
    return Hit(
        config.file, config.line_of(key, pattern.text), subject, detail, None if is_binding else "note"
    )


RULE = Rule(
    "expectation",
    "error",
    "An [expect] entry does not hold",
    "`blocked` entries are tried on real files and on invented paths at any depth, and a disputed block "
    "fails. `findable` entries are tried on tracked files.",
    "Change the ignore rules, or the expectation.",
    before={"seeit.toml": '[expect]\nblocked = ["*.pem"]\n', ".cursorignore": "/*.pem\n"},
    after={"seeit.toml": '[expect]\nblocked = ["*.pem"]\n', ".cursorignore": "*.pem\n"},
    find=find,
)
