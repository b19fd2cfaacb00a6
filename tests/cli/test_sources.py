def test_sources_are_found_absent_or_unreadable(repo):
    repo.touch("lib/.gitignore", ".ignore/x")
    status = {source["path"]: source["status"] for source in repo.json("sources")["sources"]}
    assert [status[path] for path in ("lib/.gitignore", ".rgignore", ".ignore")] == [
        "found",
        "absent",
        "unreadable",
    ]
    assert any(path.endswith("state.vscdb") for path in status)


def test_what_is_absent_needs_verbose_apart_from_missing_chats(repo):
    shown = repo.touch(".ignore/x").run("sources").out
    assert [word in shown for word in ("1 unreadable", "state.vscdb", ".rgignore")] == [True, True, False]
    assert ".rgignore" in repo.run("sources", "--verbose").out
