"""A made-up monorepo and chat store for the benchmark. The same seed always gives the same files."""

import json
import shutil
import sqlite3
import sysconfig
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from random import Random

SYMBOL = "reconcileLedgerEntry"
_WORDS = (
    "api app auth cart core data event form grid hook item job list mail model page query route store task"
)
_EXTENSIONS = ["ts"] * 8 + ["tsx"] * 4 + ["py"] * 4 + ["json", "md", "css", "png", "svg", "log", "snap"]
_GITIGNORE = "node_modules/ /dist/ *.log .env .env.* !.env.example coverage/ *.py[cod] /tmp/* **/cache/*.json"
_CURSORIGNORE = ".env* !.env.example secrets/ *.pem *.snap /docs/internal/** **/fixtures/*.json"
_FILES_IN_A_PACKAGE = 400
_TEXT_SUFFIXES = (".py", ".pyi", ".js", ".ts", ".c", ".h", ".json", ".toml", ".yaml", ".md", ".rst", ".txt")


def tree(root: Path, files: int, extra_rules: int = 0, *, empty: bool = False) -> None:
    random, words = Random(1), _WORDS.split()

    def rules(common: str, own: int) -> str:
        shapes = ["{}-{}/", "*.{}{}", "/{}/{}.txt", "{}_{}*"]
        made_up = [
            random.choice(shapes).format(random.choice(words), random.randrange(10**6)) for _ in range(own)
        ]
        return "\n".join([*common.split(), *made_up]) + "\n"

    root.mkdir(parents=True)
    (root / ".gitignore").write_text(rules(_GITIGNORE, 40 + extra_rules))
    (root / ".cursorignore").write_text(rules(_CURSORIGNORE, 10))
    for number in range(files // _FILES_IN_A_PACKAGE):
        package = root / f"team{number % 10}" / f"package{number}"
        folders = [package]
        for _ in range(_FILES_IN_A_PACKAGE // 6):
            folders.append(random.choice(folders) / random.choice([*words, "dist", "fixtures", "cache"]))
        for index in range(_FILES_IN_A_PACKAGE):
            path = random.choice(folders) / f"{random.choice(words)}{index}.{random.choice(_EXTENSIONS)}"
            path.parent.mkdir(parents=True, exist_ok=True)
            start = SYMBOL if index == 0 else "const"
            path.write_text("" if empty else f"{start} {' '.join(random.choices(words, k=60))}\n")
        (package / ".gitignore").write_text(rules(_GITIGNORE, 20))
        if number % 4 == 0:
            (package / ".cursorignore").write_text(rules(_CURSORIGNORE, 3))


def tree_with_real_contents(root: Path, files: int) -> None:
    """Source, data and docs from this Python's own library and packages, repeated until there are enough."""
    library, packages = Path(sysconfig.get_path("stdlib")), Path(sysconfig.get_path("purelib"))
    originals = [(file, file.relative_to(packages)) for file in sorted(packages.rglob("*"))]
    originals += [
        (file, file.relative_to(library))
        for file in sorted(library.rglob("*"))
        if "site-packages" not in file.parts
    ]
    originals = [(file, path) for file, path in originals if file.suffix in _TEXT_SUFFIXES and file.is_file()]
    for number, (file, path) in enumerate(islice(cycle(originals), files)):
        copy = root / f"service{number // len(originals)}" / path
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    (root / ".gitignore").write_text("\n".join(_GITIGNORE.split()) + "\n")
    (root / ".cursorignore").write_text("\n".join(_CURSORIGNORE.split()) + "\n")
    (root / "CLAUDE.md").write_text("Use tabs.\n")
    (root / ".env").write_text(f"API_KEY={Random(4).randbytes(16).hex()}\n")


def packages(root: Path, number: int, *rules: str) -> None:
    """Each has five files, and a .cursorignore with the next of the `rules`."""
    for index in range(number):
        package = root / f"team{index % 20}" / f"package{index}"
        for name in ("main.py", "README.md", "keys/list.txt", "public/a.css", "public/assets/b.css"):
            (package / name).parent.mkdir(parents=True, exist_ok=True)
            (package / name).touch()
        (package / ".cursorignore").write_text(rules[index % len(rules)])


def faulty_packages(root: Path, number: int) -> None:
    """Each needs one repair."""
    packages(
        root, number, "public/*\n!public/assets/b.css\n", "keys/ # private\n", "./keys\n", "*.{md,txt}\n"
    )


def chat_store(path: Path, root: Path, files: list[str], messages: int, length: int = 500) -> None:
    """Chats of `length` messages, of which the newest twenty belong to `root`."""
    random = Random(2)
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path)
    database.execute("PRAGMA journal_mode = WAL")
    for table in ("ItemTable", "cursorDiskKV"):
        database.execute(f"CREATE TABLE {table} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)")
    headers = []
    for number in range(messages // length):
        chat = f"{random.getrandbits(128):032x}"
        bubbles = [_message(index, root, random.choice(files)) for index in range(length)]
        order = [{"bubbleId": bubble["bubbleId"], "type": bubble["type"]} for bubble in bubbles]
        rows = [(f"bubbleId:{chat}:{bubble['bubbleId']}", json.dumps(bubble)) for bubble in bubbles]
        rows.append(
            (
                f"composerData:{chat}",
                json.dumps({"name": f"Chat {number}", "fullConversationHeadersOnly": order}),
            )
        )
        database.executemany("INSERT INTO cursorDiskKV VALUES (?, ?)", rows)
        folder = str(root) if number < 20 else f"/projects/other{number % 20}"
        headers.append(
            {
                "composerId": chat,
                "lastUpdatedAt": 10**12 - number,
                "workspaceIdentifier": {"uri": {"fsPath": folder}},
            }
        )
    database.execute(
        "INSERT INTO ItemTable VALUES ('composer.composerHeaders', ?)",
        [json.dumps({"allComposers": headers})],
    )
    database.commit()
    database.close()


def _message(index: int, root: Path, file: str) -> dict[str, object]:
    # Real messages carry dozens of empty fields, and parsing them is most of the cost.
    bubble: dict[str, object] = {f"unused{number}": [] for number in range(50)}
    bubble |= {"bubbleId": f"m{index:06}", "type": 1 if index % 20 == 0 else 2, "text": "words " * 40}
    if index % 2:
        arguments, result = (
            {"targetFile": str(root / file)},
            {"contents": "line\n" * 200, "totalLinesInFile": 200},
        )
        bubble["toolFormerData"] = {
            "name": "read_file",
            "status": "completed",
            "params": json.dumps(arguments),
            "result": json.dumps(result),
        }
    return bubble


def secrets(root: Path) -> None:
    """An env file of twenty values, and a blocked folder, for `leaks` to look for."""
    random = Random(3)
    (root / "secrets").mkdir(parents=True)
    (root / ".env").write_text(
        "".join(f"KEY_{number}={random.randbytes(16).hex()}\n" for number in range(20))
    )
    (root / "secrets/accounts.txt").write_text(
        "".join(f"account {random.getrandbits(60)} is open\n" for _ in range(500))
    )
    (root / ".claude").mkdir()
    (root / ".claude/settings.json").write_text('{"permissions": {"deny": ["Read(secrets/**)"]}}')
    for number in range(100):
        (root / f"module{number}.py").write_text(_code(random, 100))


def _code(random: Random, lines: int) -> str:
    words = _WORDS.split()
    return "".join('    {}_{} = {}.{}("{}", {})\n'.format(*random.choices(words, k=6)) for _ in range(lines))


def claude_chat(path: Path, root: Path, megabytes: int, seed: int) -> None:
    """Reads and commands in turn. As in a real chat, the store keeps each result twice."""
    random = Random(seed)
    texts = [_code(random, random.choice([10, 40, 150, 300])) for _ in range(20)]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        number = 0
        while file.tell() < megabytes * 2**20:
            for record in _exchange(number, root, random.choice(texts), f"module{random.randrange(100)}.py"):
                links = {"uuid": f"{number:036}", "parentUuid": f"{number - 1:036}" if number else None}
                common = {"cwd": str(root), "sessionId": path.stem, "timestamp": "2999-01-01T00:00:00.000Z"}
                print(json.dumps(links | common | record), file=file)
                number += 1


def _exchange(number: int, root: Path, output: str, name: str) -> Iterator[dict[str, object]]:
    if number % 21 == 0:
        yield {"type": "user", "message": {"role": "user", "content": "Why does the build fail?"}}
    call = {
        "type": "tool_use",
        "id": f"call{number}",
        "name": "Read",
        "input": {"file_path": str(root / name)},
    }
    beside: dict[str, object] = {"file": {"content": output, "startLine": 1, "numLines": output.count("\n")}}
    if number % 4 < 2:
        command = f"python -m pytest -q -k case{number} 2>&1 | tail -n 300; cat {name}"
        call, beside = call | {"name": "Bash", "input": {"command": command}}, {"stdout": output}
    usage = {"input_tokens": 3, "cache_read_input_tokens": 50_000, "output_tokens": 90}
    yield {"type": "assistant", "message": {"id": f"reply{number}", "content": [call], "usage": usage}}
    result = {"type": "tool_result", "tool_use_id": call["id"], "content": output}
    yield {"type": "user", "message": {"role": "user", "content": [result]}, "toolUseResult": beside}
