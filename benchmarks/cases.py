"""What is timed, and what each time is compared with. Each function is one group."""

import shlex
import shutil
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import generate
from inputs import LIST_FILES, Inputs
from timing import Job

_PEERS = shlex.quote(str(Path(__file__).with_name("peers.py").resolve()))
_PARSE_EVERY_LINE = f"python {_PEERS} chats"
_UNDO = "git checkout -q ."


class Case(NamedTuple):
    work: str
    job: Job
    peers: Mapping[str, Job] = {}
    with_memory: bool = False


def one_file(inputs: Inputs) -> Iterator[Case]:
    job = partial(inputs.job, folder=inputs.monorepo)
    ask, home = f"seeit {shlex.quote(inputs.source_file)}", inputs.cursor_home(200_000)
    click_alone = {"import click": job('python -c "import click"')}
    for_cursor = job(f"{ask} --assistant cursor")
    for_three = job(f"{ask} --assistant cursor --assistant claude-code --assistant gemini-cli")
    yield Case("One file", job(ask), click_alone)
    yield Case("One file, for one named assistant", for_cursor, click_alone)
    yield Case("One file, for three named assistants", for_three, {"the same for one": for_cursor})
    yield Case("One excluded file, with advice", job("seeit logo.png"), click_alone)

    in_the_chat = f"seeit {shlex.quote(inputs.first_with_verdict('present', 'seeit context', home))}"
    for where, command in (("the current chat", in_the_chat), ("no chat", ask)):
        without_chat = {"--chat none": job(f"{command} --chat none", home=home)}
        yield Case(f"One file of {where}, in a big store", job(command, home=home), without_chat)


def whole_tree(inputs: Inputs) -> Iterator[Case]:
    job = partial(inputs.job, folder=inputs.monorepo)
    git = {"git": job(f"{LIST_FILES} -z | git check-ignore -v -n -z --no-index --stdin")}
    walkers = {"os.scandir": job(f"python {_PEERS} walk"), "pathspec": job(f"python {_PEERS} pathspec")}
    if shutil.which("rg"):
        walkers["rg --files"] = job("rg --files --hidden -g '!.git'")
    scan = job("seeit scan --all")
    yield Case("scan --all", scan, git | walkers, with_memory=True)
    for options in ("--assistant cursor", "--names-only"):
        yield Case(f"scan --all {options}", job(f"seeit scan --all {options}"), git)

    git_stdin = {"git check-ignore": job("git check-ignore -v -n --no-index --stdin < ../paths")}
    for options in ("", " --assistant cursor"):
        on_stdin = job(f"seeit --stdin --format json{options} < ../paths")
        yield Case(f"{len(inputs.paths):,} paths on --stdin, as JSON{options}", on_stdin, git_stdin)

    for_cursor = {"scan --all for it": job("seeit scan --all --assistant cursor")}
    yield Case("check --assistant cursor", job("seeit check --assistant cursor"), for_cursor)
    for command in ("check", "check --names-only", "check --staged", "diff"):
        yield Case(command, job(f"seeit {command}"), {"scan --all": scan})
    for command in (
        "protect",
        "protect --assistant cursor",
        "overview",
        "overview --assistant cursor",
        "overview --format html",
    ):
        yield Case(command, job(f"seeit {command}"), {"scan --all": scan})

    grep = f"git grep -lw {shlex.quote(inputs.symbol)}"
    holder = inputs.first_with_verdict("findable", f"{grep} | head -50 | seeit --stdin --assistant cursor")
    prompt = shlex.join(["seeit", holder, "--prompt", f"Who calls {inputs.symbol}?"])
    yield Case("--prompt with one symbol", job(prompt), {"git grep": job(grep)})


def contents(inputs: Inputs) -> Iterator[Case]:
    job = partial(inputs.job, folder=inputs.with_contents)
    grep = {"git grep": job("git grep -c PRIVATE")}
    for command in ("overview", "check", "protect", "scan --all"):
        yield Case(f"{command}, with real contents", job(f"seeit {command}"), grep)


def growth(inputs: Inputs) -> Iterator[Case]:
    def tree(files: int, rules: int) -> Path:
        return inputs.built(f"tree-{files}-{rules}", partial(generate.tree, files=files, extra_rules=rules))

    base = tree(8_000, 500)
    for grown, root in (("files", tree(80_000, 500)), ("rules", tree(8_000, 5_000))):
        for command in ("scan --all", "team0/package0/.gitignore"):
            job = inputs.job(f"seeit {command}", root)
            yield Case(f"Ten times the {grown}: {command}", job, {"the smaller": job._replace(folder=base)})
    job = inputs.job(f"seeit {shlex.quote(inputs.source_file)}", inputs.monorepo, inputs.cursor_home(200_000))
    smaller = job._replace(home=inputs.cursor_home(20_000))
    yield Case("Ten times the messages: one file", job, {"the smaller": smaller})


def hostile(inputs: Inputs) -> Iterator[Case]:
    """One blocked file, under a .cursorignore that is hard to match."""
    numbers = range(50_000)
    cases = {
        "Thirty *a groups": ("*a" * 30 + "b", "a" * 200),
        "Twenty **": ("**/a/" * 20 + "b", "a/" * 200 + "c"),
        "50,000 wildcard lines": ("".join(f"*x{number}?*\n" for number in numbers), "x49999y"),
        "50,000 bracket lines": ("".join(f"*[a-w]{number}[x-z]*\n" for number in numbers), "a49999y"),
        "1,500 levels": ("*\n!*/\n", "a/" * 1500 + "b"),
    }
    for number, (work, (rules, path)) in enumerate(cases.items()):
        root = inputs.built(f"hostile-{number}", Path.mkdir)
        (root / ".cursorignore").write_text(rules)
        yield Case(work, inputs.job(f"seeit {path}", root), with_memory=True)


def repairs(inputs: Inputs) -> Iterator[Case]:
    def fix(number: int) -> Job:
        def build(root: Path) -> None:
            generate.faulty_packages(root, number)
            inputs.commit(root)

        return inputs.job("seeit check --fix", inputs.built(f"repairs-{number}", build))._replace(reset=_UNDO)

    def diff(number: int) -> Job:
        def build(root: Path) -> None:
            generate.packages(root, number, "*.log\nkeys/\n")
            inputs.commit(root)
            generate.packages(root, number, "*.log\n*.md\n")

        return inputs.job("seeit diff", inputs.built(f"changes-{number}", build))

    yield Case("check --fix, 600 repairs", fix(600), {"60 repairs": fix(60)}, with_memory=True)
    yield Case("check --fix, 6,000 repairs", fix(6000), {"600 repairs": fix(600)}, with_memory=True)
    yield Case("diff, 4,000 changed ignore files", diff(4000), {"400": diff(400)}, with_memory=True)


def huge(inputs: Inputs) -> Iterator[Case]:
    """800,000 files, first as a dependency folder and then as a repository."""

    def build_app(root: Path) -> None:
        generate.faulty_packages(root, 20)
        (root / ".gitignore").write_text("node_modules/\n")
        inputs.commit(root)
        generate.tree(root / "node_modules", 800_000, empty=True)

    def build_repository(root: Path) -> None:
        generate.tree(root, 800_000, empty=True)
        inputs.commit(root)
        with (root / ".cursorignore").open("a") as rules:
            rules.write("*.css\n")

    app = inputs.built("app", build_app)
    fix = inputs.job("seeit check --fix", app)._replace(reset=_UNDO)
    yield Case("check --fix beside a node_modules of 800,000 files", fix, with_memory=True)
    file = next((app / "node_modules/team0/package0").glob("*/*.ts")).relative_to(app)
    yield Case("One file inside it, with advice", inputs.job(f"seeit {file}", app), with_memory=True)
    for command in ("check", "diff"):
        job = inputs.job(f"seeit {command}", inputs.built("huge", build_repository))
        yield Case(f"{command} on 800,000 files", job, with_memory=True)


def chats(inputs: Inputs) -> Iterator[Case]:
    """Chats of Claude Code, 1.7 GB in all."""
    roots = [inputs.built(f"project{number}", generate.secrets) for number in range(200)]
    one_file = "module1.py --assistant claude-code"
    stores = {
        "200 chats of 1 MB in 200 projects": (inputs.claude_home(roots, 1, 1), ["leaks --all-projects"]),
        "1,000 chats of 1 MB": (inputs.claude_home(roots[:1], 1000, 1), ["leaks", "chats --assistant all"]),
        "One chat of 500 MB": (inputs.claude_home(roots[:1], 1, 500), ["leaks", one_file]),
    }
    for store, (home, commands) in stores.items():
        parsing = {"json.loads": inputs.job(_PARSE_EVERY_LINE, roots[0], home)}
        for command in commands:
            job = inputs.job(f"seeit {command}", roots[0], home)
            yield Case(f"{store}: {command}", job, parsing, with_memory=True)


GROUPS = {
    "one-file": one_file,
    "whole-tree": whole_tree,
    "contents": contents,
    "growth": growth,
    "hostile": hostile,
    "repairs": repairs,
    "huge": huge,
    "chats": chats,
}
# The others write gigabytes, or a million files.
USUAL_GROUPS = ("one-file", "whole-tree", "contents", "hostile")
