def test_a_scan_points_to_the_check_only_with_verbose(repo):
    assert "`seeit check`" not in repo.touch("a.png", "src/a.ts").run("scan").out
    assert "`seeit check`" in repo.run("scan", "--verbose").out


def test_the_tree_fits_a_screen_and_has_a_legend(repo):
    paths = [f"app{a}/part{b}/{name}" for a in range(12) for b in range(10) for name in ("a.ts", "a.png")]
    shown = repo.touch(*paths).run("scan", "--tree").out
    assert len(shown.splitlines()) <= 40
    assert ("a.png" in shown, "app11/" in shown, "hidden: skipped by search" in shown) == (False, True, True)
    assert "part9/" in repo.run("scan", "--tree", "--depth", "2").out
