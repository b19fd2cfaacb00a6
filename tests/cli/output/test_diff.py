def test_a_moved_secret_is_one_row(locked):
    locked.git("mv", "web/.env.local", "web/vars.txt")
    assert locked.run("diff").out.count("a secret, now readable") == 1


def test_a_line_that_is_removed_for_all_is_one_finding_with_one_remedy(locked):
    for name in (".cursorignore", ".geminiignore"):
        locked.write({name: ""})
    locked.write({".claude/settings.json": "{}\n"}).git("add", "-A")
    findings = locked.findings("--staged")
    assert len(findings) == 1
    assert locked.run("diff").out.count("web/.env.local") == 1
