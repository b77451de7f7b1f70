import pytest

from core.transfer.history.explanations import explained


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("Fix totals\n\nThey were a cent off because floats round half to even.", "gotcha"),
        ("Use advisory locks for jobs\n\nRow locks deadlocked under PgBouncer.", "decision"),
        ("Pin urllib3 below 2 because botocore rejects the newer one", "decision"),
        ("Poll the bank\n\nWe decided against webhooks, which it sends out of order.", "decision"),
        ("Cache abschalten\n\nWir lassen ihn aus, weil die Preise sonst veralten.", "decision"),
        ("キューを変更\n\n再送が必要なため、RabbitMQ を使う。", "decision"),
    ],
)
def test_a_cause_or_a_decision_is_taken(message, kind):
    assert explained(message).kind == kind


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Add the cart page",
        "Add the cart page\n\nIt lists the items and their prices, and has a button to pay.",
        "Fix typo in the guide\n\nIt was wrong because I typed too quickly this morning.",
        "Bump yaml from 1.0 to 1.1\n\nFixes a crash caused by anchors, because of a race.",
        "chore(deps): update lodash\n\nThis is due to a vulnerability in the previous version.",
        "Merge branch 'tax'\n\nBecause the release is tomorrow and we need it in there.",
        "Fix the build on Windows due to a missing header file",
        "Add a log line\n\n    Traceback: failed because of a timeout in the pool\n\nCloses #4",
    ],
)
def test_a_routine_commit_is_left_out(message):
    assert explained(message) is None


def test_a_revert_keeps_its_reason_and_drops_what_git_and_forges_add():
    found = explained(
        'Revert "Cache prices" (#12)\n\nThis reverts commit 0123abcd4567.\n\nTenants saw each\n'
        "other's prices.\n\nSigned-off-by: dev <dev@example.invalid>\nFixes #11"
    )
    assert found.reason == "Tenants saw each other's prices."
    assert (found.reverts, found.reverted_subject) == (("0123abcd4567",), "Cache prices")


def test_of_a_long_body_the_sentences_that_explain_are_kept():
    filler = "The module has a function with a name and some arguments. " * 30
    found = explained(f"Fix export\n\n{filler}It hung because the pipe was full.")
    assert found.reason.endswith("[…] It hung because the pipe was full.")
    assert len(found.reason) < 560
