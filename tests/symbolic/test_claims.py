"""Labelled claims, written without regard to how the checker works.

true, spelled   holds for every size: `proved`
unproved        true, but beyond the rules: `tested` or `proved`
uncontradicted  true as it may have been meant, but perhaps beyond the checker: anything but `refuted`
false           fails on some instance: `refuted`, with the instance
unrefuted       false or meaningless, but beyond the search: anything but `proved`
invalid         has no meaning under the hypotheses: `invalid`, with a reason
"""

import pytest
from symbolic.labelled import KINDS, claim_groups

from mlstats import check

ALLOWED = {
    "true": {"proved"},
    "spelled": {"proved"},
    "unproved": {"proved", "tested"},
    "uncontradicted": {"proved", "tested", "invalid"},
    "false": {"refuted"},
    "unrefuted": {"tested", "refuted", "invalid"},
    "invalid": {"invalid"},
}
GROUPS = claim_groups(*KINDS)
CASES = [
    pytest.param(claim, group["given"], label, id=f"{group['name']}-{label}-{number}")
    for group in GROUPS
    for label in ALLOWED
    for number, claim in enumerate(group.get(label, []))
]


def test_no_claim_hides_under_a_misspelt_label():
    assert {key for group in GROUPS for key in group} <= {"name", "given", *ALLOWED}


@pytest.mark.parametrize(("claim", "given", "label"), CASES)
def test_claim_gets_its_verdict(claim, given, label):
    verdict = check(claim, given)
    assert verdict.status in ALLOWED[label], f"{claim}: {verdict.reason}"
    if label == "false":
        assert verdict.counterexample is not None
    if label == "invalid":
        assert verdict.reason
