def test_sources_are_found_absent_or_unreadable(repo):
    repo.touch("lib/.gitignore", ".ignore/x")
    status = {source["path"]: source["status"] for source in repo.json("sources")["sources"]}
    assert [status[path] for path in ("lib/.gitignore", ".rgignore", ".ignore")] == [
        "found",
        "absent",
        "unreadable",
    ]
    assert any(path.endswith("state.vscdb") for path in status)
