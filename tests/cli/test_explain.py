def test_fail_on_may_stand_anywhere_and_files_keep_their_order(repo):
    repo.write({".cursorignore": "b\n"})
    assert [repo.run("--fail-on", "leaked,blocked", path).code for path in "ab"] == [0, 1]
    assert [file["path"] for file in repo.json("x/z", "b", "x/a", "b")["files"]] == ["x/z", "b", "x/a", "b"]
