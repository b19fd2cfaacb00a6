import gzip
import sqlite3
from contextlib import closing


def test_dumps_with_rows_are_named_and_never_fail_the_gate(repo):
    rows = "INSERT INTO `customers` VALUES (1,'a@shop.net');\n"
    schema = "-- PostgreSQL database dump\nCREATE TABLE a (id int);\n"
    repo.write(
        {
            "db/shop.sql": f"-- MySQL dump 10.13\n{rows}",
            "db/nightly.sql.gz": gzip.compress(f"{schema}COPY a (id) FROM stdin;\n1\n\\.\n".encode()),
            "backup.sql": rows,
            "db/structure.sql": f"{schema}COPY a (id) FROM stdin;\n\\.\n",
            "db/versions.sql": f"{schema}INSERT INTO schema_migrations VALUES (1);\n",
            "db/migrations/002.sql": rows,
            "tests/dump.sql": rows,
        }
    )
    for name, script in {"full.db": "INSERT INTO a VALUES (1);", "empty.db": ""}.items():
        with closing(sqlite3.connect(repo.root / name)) as database:
            database.executescript(f"CREATE TABLE a (id int); {script}")
    report = repo.json("overview")
    assert {dump["path"] for dump in report["dumps"]} == {
        "db/shop.sql",
        "db/nightly.sql.gz",
        "backup.sql",
        "full.db",
    }
    assert (report["secrets"], repo.run("check", "--strict").code) == ([], 0)
    assert "hold rows" in repo.run("overview").out
    repo.run("protect", "--write", *(dump["path"] for dump in report["dumps"]))
    assert "hold rows" not in repo.run("overview").out
