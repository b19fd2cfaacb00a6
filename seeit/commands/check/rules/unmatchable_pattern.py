"""A line in some other syntax than gitignore's."""

from collections.abc import Iterator
from functools import partial

from seeit.commands.check.project import Project
from seeit.commands.check.repairs import rewriting
from seeit.commands.check.rule import IGNORE_FILE, Hit, Rule, hit_at
from seeit.commands.check.rules.inline_comment import split_comment
from seeit.commands.check.syntax import Surroundings, diagnose, is_in_doubt
from seeit.ignore.dialects import expand_braces


def find(project: Project) -> Iterator[Hit]:
    for file in project.ignore_files:
        around = Surroundings(
            file.stage.dialect.to_git_syntax is expand_braces,
            partial(_is_folder, project, file.folder),
            f"/{project.workspace.from_top(file.folder)}/",
        )
        for pattern in file.patterns:
            diagnosis = diagnose(pattern, around)
            if diagnosis is None or split_comment(pattern.text)[1] or project.has_match(file, pattern.text):
                continue
            fault, meant = diagnosis
            if meant is None:
                yield hit_at(file, pattern, fault, severity="warning" if is_in_doubt(fault) else None)
                continue
            lines = [pattern.sign + glob for glob in meant]
            advice = f"write {' and '.join(f'`{line}`' for line in lines)}" if lines else "remove it"
            yield hit_at(
                file, pattern, f"{fault}; {advice}", repair=partial(rewriting, file, pattern.line, lines)
            )


def _is_folder(project: Project, parent: str, name: str) -> bool:
    return project.workspace.tree.kind(parent + name) == "folder"


RULE = Rule(
    "unmatchable-pattern",
    "error",
    "A line matches nothing, so it protects nothing",
    "Ignore files take globs with `/`. They know no `./`, `~/`, absolute paths, variables, backslash "
    "separators, braces, quotes, bullets, lists, `Read(...)` or regular expressions. A broken bracket, an "
    "invisible character or a lone `!` voids the line, and a conflict's markers leave both sides in force.",
    "Write it as a plain glob, one pattern on each line.",
    before={IGNORE_FILE: "./keys\n*.{pem,p12}\n"},
    after={IGNORE_FILE: "/keys\n*.pem\n*.p12\n"},
    find=find,
)
