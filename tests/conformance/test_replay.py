"""seeit agrees with what the real programs were recorded to do. Needs neither them nor a network."""

import pytest

from tests.conformance.programs import PROGRAMS
from tests.conformance.recordings import recording_of
from tests.conformance.suite import recorded_checks
from tests.support.project import linux_only

CHECKS = [check for assistant in PROGRAMS for check in recorded_checks(assistant)]


@linux_only
@pytest.mark.parametrize("check", CHECKS, ids=str)
def test_seeit_agrees_with_the_recording(check):
    recording = recording_of(check)
    assert recording is not None, "new or changed: record it with `python -m tests.conformance`"
    differences = check.compare(recording)
    # Shown by `pytest -rP`.
    print(*(difference for difference in differences if difference.is_unknown), sep="\n")
    if wrong := [str(difference) for difference in differences if not difference.is_unknown]:
        pytest.fail("\n".join([*wrong, check.rules()]), pytrace=False)


def test_no_two_checks_share_a_name():
    assert len({str(check) for check in CHECKS}) == len(CHECKS)
