"""A file that people work on stays readable, though it holds a key."""

import pytest


@pytest.mark.parametrize("start", ["kind: {}\napiVersion: v1\n", "apiVersion: v1\nkind: {}\n"])
@pytest.mark.parametrize(("kind", "is_blocked"), [("Pod", False), ("Secret", True)])
def test_the_kind_of_a_kubernetes_resource_may_be_on_any_line(repo, start, kind, is_blocked):
    repo.write({"app.yaml": f"{start.format(kind)}password: tidal47Kmarsh9\n"})
    repo.run("protect", "--write")
    assert (repo.answer("app.yaml")["access"] == "blocked") == is_blocked
