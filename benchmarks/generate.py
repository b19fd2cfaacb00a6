"""A made-up monorepo and chat store for the benchmark. The same seed always gives the same files."""

import json
import sqlite3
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


def tree(root: Path, files: int, extra_rules: int = 0) -> None:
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
            path.write_text(f"{SYMBOL if index == 0 else 'const'} {' '.join(random.choices(words, k=60))}\n")
        (package / ".gitignore").write_text(rules(_GITIGNORE, 20))
        if number % 4 == 0:
            (package / ".cursorignore").write_text(rules(_CURSORIGNORE, 3))


def chat_store(path: Path, root: Path, files: list[str], messages: int, each: int = 500) -> None:
    """Chats of `each` messages, of which the newest twenty belong to `root`."""
    random = Random(2)
    path.parent.mkdir(parents=True, exist_ok=True)
    database = sqlite3.connect(path)
    database.execute("PRAGMA journal_mode = WAL")
    for table in ("ItemTable", "cursorDiskKV"):
        database.execute(f"CREATE TABLE {table} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)")
    headers = []
    for number in range(messages // each):
        chat = f"{random.getrandbits(128):032x}"
        bubbles = [_message(index, root, random.choice(files)) for index in range(each)]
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
