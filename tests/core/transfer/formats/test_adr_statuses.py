"""What an ADR's status means, wherever and however it is written."""

import pytest

from core.transfer import sources
from core.transfer.importing import Options
from tests.core.transfer.seen import counts, current, entry, true_on

DECISION = "\n\n## Decision\n\nUse queues.\n"


@pytest.fixture
def imported(memory, save):
    """The status of the ADR that opens so, and the import's warnings."""

    def import_one(opening, name="adr/0001-queues.md"):
        text = opening if opening.startswith(("---", "# ")) else f"# 1. Queues\n\n{opening}"
        report = sources.import_path(memory.ws, save(name, text + DECISION), "adr")
        (entry,) = memory.entries(include_all=True)
        return entry.status.value, report.warnings

    return import_one


WORDINGS = {
    "current": [
        "Approved", "✅ **Implemented**", ":white_check_mark: Accepted", "Accepted (2024-01-05)",
        "Accepted\n\nOpen questions are listed below.", "Accepted; option B was rejected",
        "Accepted (superseded in part by ADR-7)", "Partially superseded by ADR-7",
        "Proposed → Accepted", "Proposed | **Accepted** | Rejected", "Accepted / Implemented",
        "- [ ] Proposed\n- [x] Accepted\n- [ ] Deprecated", "[ ] Draft [x] Accepted",
        "- 2024-03-01: Accepted\n- 2024-01-01: Proposed", "Accepted, replaces the deprecated cron",
        "Accepted\n\nReplaced by: n/a", "承認済み（cron をキューに置き換える）",
        "承認済み", "採用", "已采纳（Accepted）", "Принято", "승인됨", "Aceptada", "Akzeptiert",
    ],
    "proposed": [
        "In review", "Under discussion", "On hold", "Not yet accepted", "提案中", "承認待ち",
        "Черновик", "승인 대기", "Entwurf",
    ],
    "rejected": [
        "Declined", "Not accepted", "❌ Won't do", "Abandoned", "却下", "不採用", "已拒绝",
        "Не принято", "Rejeté", "| Date | Status |\n|-|-|\n| 2024-01-01 | Proposed |\n"
        "| 2024-02-01 | Rejected |",
    ],
    "done": [
        "Accepted (superseded by ADR-7)", "Accepted, later deprecated", "No longer valid",
        "Deprecated\n\nImplemented in 2019.", "<del>Accepted</del> Reverted", "廃止", "已废弃",
        "Superseded by ADR-7 as part of the move, see section 2",
        "ADR-7 により置き換え", "已被 ADR-7 取代", "Ersetzt durch ADR-7", "Устарело",
    ],
}  # fmt: skip


@pytest.mark.parametrize(("status", "said"), [(k, s) for k, all in WORDINGS.items() for s in all])
def test_a_status_is_understood_in_its_usual_wordings(imported, status, said):
    assert imported(f"## Status\n\n{said}") == (status, [])


@pytest.mark.parametrize(
    "said",
    [
        "Mothballed", "Unaccepted", "採用しない", "Proposed | Accepted | Deprecated", "{status}",
        "Proposed / Accepted", "- [ ] Proposed\n- [ ] Accepted",
        "- 2023-01-01: Accepted\n- 2024-01-01: Mothballed",
        "- Draft: being written\n- Accepted: in force\n- Rejected: lost\n- Deprecated: old",
    ],
)  # fmt: skip
def test_a_status_that_is_not_understood_makes_a_proposal_and_a_warning(imported, said):
    status, (warning,) = imported(f"## Status\n\n{said}")
    assert status == "proposed"
    assert "0001-queues.md" in warning and "not known to mean accepted" in warning


@pytest.mark.parametrize(
    "opening",
    [
        "| Date | Status |\n|---|---|\n| 2024-01-15 | Rejected |",
        "| Status | Date | Author |\n|:--|:--|:--|\n| Rejected | some day | Platform |",
        "| Status | Rejected |\n|---|---|\n| Date | 2024-01-15 |",
        "**Status**\n\nRejected", "**Status:**\nRejected", "Status\n------\nRejected",
        "- **状态**：已拒绝", "> ステータス: 却下", "## 2. ステータス (Status)\n\n却下",
        "## Estado\n\nRechazado", "## Stav\n\nRejected", "## Summary\n\n- State: rejected",
        "![Status](https://img.shields.io/badge/status-rejected-red)",
        "---\nstate: rejected\n---\n# Queues", "# [Rejected] Queues", "# Queues (withdrawn)",
        "> **Rejected** in March.\n\n## Status\n\nAccepted",
        "---\nstatus: stable\n---\n# Queues\n\nStatus: Rejected",
    ],
)  # fmt: skip
def test_a_status_is_found_wherever_people_put_it(imported, opening):
    assert imported(opening) == ("rejected", [])


def test_an_adr_in_a_folder_named_for_a_status_has_that_status(imported):
    assert imported("Text.", "adr/rejected/0001-queues.md") == ("rejected", [])


def test_the_status_of_an_option_is_not_the_adrs(imported):
    options = "Status: Accepted\n**Rejected:** cron\n\n## Options\n\n### Cron\n\nStatus: Rejected"
    assert imported(options) == ("current", [])


def test_an_adr_without_a_status_is_current_with_a_warning(imported):
    status, (warning,) = imported("Orders race.")
    assert (status, "No status was found in 0001-queues.md" in warning) == ("current", True)


@pytest.mark.parametrize(
    "said",
    [
        "置き換え済み（[ADR-0002](./0002-pg.md) を参照）", "ADR-0002により置き換え",
        "已被 ADR-2 取代", "Заменено на ADR-2", "Superseded (see ADR 2)",
    ],
)  # fmt: skip
def test_a_successor_is_followed_in_other_languages(memory, save, said):
    page = "# 保存先\n\n日付: {}年3月9日\n\n## ステータス\n\n{}\n\n## 決定\n\n{}\n"
    save("adr/0001-files.md", page.format(2021, said, "Files"))
    accepted = "承認済み（[ADR-0001](./0001-files.md) を置き換える）"
    sources.import_path(memory.ws, save("adr/0002-pg.md", page.format(2022, accepted, "Pg")).parent)
    assert (entry(memory, "Files").status, entry(memory, "Pg").status) == ("superseded", "current")
    assert true_on(memory, "2021-12-31") == [entry(memory, "Files").record.text]


def test_an_adr_that_is_read_as_plain_notes_gets_a_warning(memory, save):
    path = save("notes/queues.md", f"# Queues\n\nStatus: Declined{DECISION}")
    assert "--from adr" in sources.import_path(memory.ws, path).warnings[0]


def page(text, status="Accepted"):
    return f"# Title\n\n## Status\n\n{status}\n\n## Decision\n\n{text}\n"


def test_adrs_are_found_in_any_folder_that_is_the_projects_own(memory, project, save):
    ours = [
        ".adr/0001-a.md", ".github/decisions/b.md", "docs/ADRs/0003-c/README.md",
        "services/api/docs/architecture-decision-records/0004-d.md", "design/ADR-005-e.md",
        "handbook/why/0006-f.md",
    ]  # fmt: skip
    others = ["node_modules/x/adr/0007.md", "tests/adr/0008.md", "sub/adr/0009.md", "rfcs/0010.md"]
    for name in ours + others:
        save(project / name, page(name))
    save(project / ".adr-dir", "handbook/why\n")
    save(project / "sub/.git", "gitdir: elsewhere")
    sources.import_discovered(memory.ws, Options())
    assert current(memory) == sorted(ours)
    assert sources.discover(memory.ws) == []


def test_adrs_of_one_name_in_two_folders_stay_apart(memory, project, save):
    save(project / "api/adr/0001-store.md", page("Api files", "Superseded by ADR-2"))
    save(project / "api/adr/0002-store.md", page("Api pg"))
    save(project / "web/adr/0001-store.md", page("Web cookies"))
    save(project / "web/adr/0002-store.md", page("Web cache"))
    sources.import_path(memory.ws, project / "web/adr")
    sources.import_path(memory.ws, project)
    assert current(memory) == ["Api pg", "Web cache", "Web cookies"]
    assert counts(sources.import_path(memory.ws, project / "web/adr")) == (0, 0, 2, 0)
