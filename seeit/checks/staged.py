"""`seeit check --staged`: every error in the index, and warnings and exposures that this commit brings."""

from collections.abc import Iterator

from seeit.checks.hits import enabled_rules, hits_in, key_of, known_before, wanted_hits
from seeit.checks.project import Project
from seeit.checks.rule import Hit, Rule, is_an_error
from seeit.checks.rules import exposed_secret, new_exposure
from seeit.workspace.file_list import FileList


def staged_hits(project: Project, *, only_new_errors: bool) -> list[tuple[Rule, Hit]]:
    """Warnings are looked for only in the files that the commit touches, which keeps the hook quick."""
    enabled = enabled_rules(project)
    rules = [rule for rule in enabled if rule is not new_exposure.RULE]
    whole = project.changing(extent=project.extent._replace(errors_only=True))
    strict_rules = [rule for rule in rules if rule.severity == "error"]
    known = known_before(whole, strict_rules) if only_new_errors else ()
    errors = [each for each in hits_in(whole, strict_rules, known) if is_an_error(*each)]

    exposures = wanted_hits(whole, (each for each in _exposures(whole) if each[0] in enabled))
    stopped = {hit.subject for _, hit in exposures}

    touched = project.changing(extent=project.extent._replace(focus=FileList.of(project.extent.touched)))
    others = [
        each for each in hits_in(touched, rules) if not is_an_error(*each) and each[1].subject not in stopped
    ]
    old = known_before(touched, {rule.id: rule for rule, _ in others}.values()) if others else set()
    return [*errors, *exposures, *(each for each in others if key_of(*each) not in old)]


def _exposures(project: Project) -> Iterator[tuple[Rule, Hit]]:
    for rule, hits in (
        (exposed_secret.RULE, exposed_secret.newly_exposed(project, "error")),
        (new_exposure.RULE, new_exposure.found_in(project, grave="error")),
    ):
        yield from ((rule, hit) for hit in hits)
