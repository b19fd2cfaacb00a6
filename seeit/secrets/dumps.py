"""Database dumps that hold rows. They are worth blocking, but are no secrets, and never fail the gate."""

import re
import zlib
from contextlib import closing
from pathlib import Path

from seeit.core import limits
from seeit.core.file_list import FileList
from seeit.core.files import UnreadableError
from seeit.core.names import extension_of
from seeit.core.text import PIECE_BYTES, decode_in_pieces
from seeit.core.workspace import Workspace
from seeit.secrets.origins import sample_folder_of

_EXTENSIONS = "sql psql pgsql dump dmp backup bak db sqlite sqlite3 bson rdb".split()  # noqa: SIM905
_CALLED_A_DUMP = r"(?i)dump|backup|export|snapshot|prod"
_MADE_BY_A_TOOL = r"(?i)(?:MySQL|MariaDB|database|SQL) dump|Navicat|HeidiSQL|PRAGMA foreign_keys=OFF;\s*BEGIN"
# Tools keep their own version in such a table, also in a dump of the schema alone.
_OWN_TABLES = r"\S*(?:migration|alembic_version|flyway|sqlite_)"
_ROWS = rf"""(?imx) ^ (?:
      INSERT [ ] (?: INTO [ ] )?+ (?! {_OWN_TABLES} )                           # INSERT INTO users
    | COPY [ ] (?! {_OWN_TABLES} ) .* [ ]FROM[ ]stdin; \r?\n (?! \\\. ) )       # COPY users, and then a row
"""


def dumps_among(files: FileList, workspace: Workspace) -> list[str]:
    if workspace.names_only:
        return []
    paths = files.named(*(f".{extension}" for extension in _EXTENSIONS))
    likely = (path for path in paths if extension_of(path.removesuffix(".gz")) in _EXTENSIONS)
    return [path for path in likely if not sample_folder_of(path) and _holds_rows(workspace, path)]


def _holds_rows(workspace: Workspace, path: str) -> bool:
    """A script that fills a database, as a migration or a seed does, is not a dump."""
    try:
        start = workspace.disk.read(path, PIECE_BYTES) or b""
        if start.startswith(b"SQLite format 3\0"):
            return _sqlite_has_rows(workspace.absolute(path))
        if start.startswith(b"\x1f\x8b"):
            stream = zlib.decompressobj(wbits=31)
            text = stream.decompress(start, 16 * PIECE_BYTES)
            # The rows of a dump that is too large to read to its end may well come later.
            return _shows_rows(path, text) or (not stream.eof and _is_sql_dump(path, text))
        if len(start) == PIECE_BYTES and _is_sql_dump(path, start) and not _shows_rows(path, start):
            # A large schema comes before the rows.
            start = workspace.disk.read(path, limits.SEARCHED_FOR_KEYS_BYTES) or b""
    except (UnreadableError, zlib.error):
        return False
    return _shows_rows(path, start)


def _shows_rows(path: str, data: bytes) -> bool:
    if data.startswith(b"PGDMP"):
        return b"TABLE DATA" in data
    if data.startswith(b"REDIS0") or path.endswith((".bson", ".bson.gz")):
        return bool(data)
    return _is_sql_dump(path, data) and any(re.search(_ROWS, text) for text in decode_in_pieces(data))


def _is_sql_dump(path: str, data: bytes) -> bool:
    is_called_one = re.search(_CALLED_A_DUMP, path) and not re.search(r"(?i)migrat|seed|product", path)
    return bool(is_called_one or re.search(_MADE_BY_A_TOOL, next(decode_in_pieces(data, 4096))))


def _sqlite_has_rows(file: str) -> bool:
    import sqlite3

    try:
        # With `immutable`, SQLite takes no lock and writes no file.
        with closing(sqlite3.connect(f"{Path(file).as_uri()}?immutable=1", uri=True)) as database:
            names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            tables = (name.replace('"', '""') for (name,) in names if not re.match(_OWN_TABLES, name, re.I))
            return any(database.execute(f'SELECT 1 FROM "{table}" LIMIT 1').fetchone() for table in tables)
    except sqlite3.Error:
        # It is in use or damaged, and may well hold rows.
        return True
