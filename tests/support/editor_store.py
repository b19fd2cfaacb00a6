"""Invented stores in the layouts of Cursor's editor and CLI."""

import base64
import hashlib
import json
import sqlite3
from contextlib import closing
from itertools import count

from seeit.assistants.cursor import user_folder
from seeit.core.environment import Environment

_ids = count()


def user(text="go on", mode=2, **fields):
    return {"type": 1, "text": text, "unifiedMode": mode, **fields}


def attaching(path, **fields):
    return user(context={"fileSelections": [{"uri": {"path": str(path)}}]}, **fields)


def tool(name, params, result=None, status="completed", call=None, **fields):
    data = {"name": name, "status": status, "toolCallId": call or f"call-{next(_ids)}"}
    return {
        "type": 2,
        "toolFormerData": data | {"params": json.dumps(params), "result": json.dumps(result or {})},
        **fields,
    }


def read(path, total=100, status="completed", call=None, **window):
    return tool("read_file", {"targetFile": str(path), **window}, {"totalLinesInFile": total}, status, call)


def terminal(command, **result):
    return tool("run_terminal_cmd", {"command": command}, {"output": "", **result})


def message(*fields):
    """A protobuf message from (number, value) pairs."""

    def varint(number):
        return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)

    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | 2) + varint(len(value)) + value
        for number, value in fields
    )


def typed(text):
    return {"role": "user", "content": f"<user_query>{text}</user_query>"}


def called(call, name="Read", result="text", **arguments):
    """A tool call and its result, as two prompt messages."""
    names = {"toolCallId": call, "toolName": name}
    return [
        {"role": "assistant", "content": [{"type": "tool-call", **names, "args": arguments}]},
        {"role": "tool", "content": [{"type": "tool-result", **names, "result": result}]},
    ]


class Blobs(dict):
    def add(self, data):
        data = data if isinstance(data, bytes) else json.dumps(data).encode()
        self[hashlib.sha256(data).hexdigest()] = data
        return hashlib.sha256(data).digest()

    def state(self, live, archives=(), more=()):
        replaced = [self.add(message(*((1, self.add(part)) for part in archive))) for archive in archives]
        return message(
            *((1, self.add(part)) for part in live), *((13, blob_id) for blob_id in replaced), *more
        )


def execute(path, statement, *rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        database.executemany(statement, rows) if rows else database.executescript(statement)


def put(path, table, values):
    execute(path, f"CREATE TABLE IF NOT EXISTS {table} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)")
    encoded = [
        (key, value if isinstance(value, str | bytes | None) else json.dumps(value))
        for key, value in values.items()
    ]
    if encoded:
        execute(path, f"INSERT INTO {table} VALUES (?, ?)", *encoded)


class EditorStore:
    """The user's own store, with a window open on `root`; or, given a `path`, a store on its own."""

    def __init__(self, root, path=None, uri=None):
        self.root = root
        self.path = path
        self.headers = {"global": [], "window": []}
        if path is None:
            folder = type(root)(user_folder(Environment.current()))
            self.path = folder / "globalStorage" / "state.vscdb"
            self.window = folder / "workspaceStorage" / "w1"
            self.window.mkdir(parents=True, exist_ok=True)
            (self.window / "workspace.json").write_text(json.dumps({"folder": uri or root.as_uri()}))
        put(self.path, "ItemTable", {})
        put(self.path, "cursorDiskKV", {})

    def put(self, values):
        put(self.path, "cursorDiskKV", values)

    def chat(self, chat, bubbles, *, index="global", order="plain", updated=1, header=(), **record):
        bubbles = [{"bubbleId": f"b{number}", **bubble} for number, bubble in enumerate(bubbles)]
        headers = [{"bubbleId": bubble["bubbleId"], "type": bubble["type"]} for bubble in bubbles]
        record = {
            "composerId": chat,
            "name": f"About {chat}",
            "lastUpdatedAt": updated,
            "fullConversationHeadersOnly": [],
            **record,
        }
        rows = {f"bubbleId:{chat}:{bubble['bubbleId']}": bubble for bubble in bubbles if order != "inline"}
        if order == "chunked":
            chunks = [headers[start : start + 2] for start in range(0, len(headers), 2)]
            record["headerLog"] = {"chunkSize": 2, "chunkCount": len(chunks), "count": len(headers)}
            rows |= {f"composerConvHeaders:{chat}:{number:06}": chunk for number, chunk in enumerate(chunks)}
        else:
            record |= (
                {"conversation": bubbles} if order == "inline" else {"fullConversationHeadersOnly": headers}
            )
        self.put(rows | {f"composerData:{chat}": record})
        self._index(index, {"composerId": chat, "lastUpdatedAt": updated, **dict(header)})
        return self

    def _index(self, index, header):
        if index == "global":
            self.headers[index].append({"workspaceIdentifier": {"uri": {"fsPath": str(self.root)}}, **header})
            put(self.path, "ItemTable", {"composer.composerHeaders": {"allComposers": self.headers[index]}})
        elif index == "window":
            self.headers[index].append(header)
            self.focus()
        elif index == "table":
            execute(
                self.path,
                "CREATE TABLE IF NOT EXISTS composerHeaders "
                "(composerId, workspaceId, lastUpdatedAt, isSubagent, value)",
            )
            row = (header["composerId"], "w1", header["lastUpdatedAt"], 0, json.dumps(header))
            execute(self.path, "INSERT INTO composerHeaders VALUES (?, ?, ?, ?, ?)", row)

    def focus(self, *chats):
        state = {"allComposers": self.headers["window"], "lastFocusedComposerIds": chats}
        put(self.window / "state.vscdb", "ItemTable", {"composer.composerData": state})

    def state(self, live, archives=(), *, as_hex=False):
        """Store the blobs, and give the chat's `conversationState`."""
        blobs = Blobs()
        data = blobs.state(live, archives)
        self.put({f"agentKv:blob:{key}": value.hex() if as_hex else value for key, value in blobs.items()})
        return data.hex() if as_hex else "~" + base64.b64encode(data).decode()


def cli_store(path, live, archives=(), turns=(), **meta):
    """`turns` has the attached files of each."""
    blobs = Blobs()
    more = [(5, message((1, 500), (2, 1000)))]
    for files in turns:
        context = message(*((4, message((2, file.encode()))) for file in files))
        more.append((8, blobs.add(message((1, message((1, blobs.add(message((3, context), (4, 1))))))))))
    root = blobs.add(blobs.state(live, archives, more)).hex()
    put(
        path,
        "meta",
        {
            "0": json.dumps(
                {"agentId": path.parent.name, "latestRootBlobId": root, "name": "CLI chat", **meta}
            )
            .encode()
            .hex()
        },
    )
    execute(path, "CREATE TABLE blobs (id TEXT PRIMARY KEY, data BLOB)")
    execute(path, "INSERT INTO blobs VALUES (?, ?)", *blobs.items())
    return path
