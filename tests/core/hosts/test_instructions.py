from pathlib import Path

import pytest

from core.hosts.instructions import HostLoaded
from core.hosts.own_memory import usual_claude_folder
from core.model.drafts import Draft
from core.transfer import sources
from core.transfer.importing import Options


@pytest.fixture
def repeated(memory, project):
    def texts(host):
        loaded = HostLoaded(host, str(project))
        return sorted(
            e.record.text.split()[0] for e in memory.entries() if loaded.repeats(e.record)
        )

    return texts


def test_each_host_repeats_only_the_files_that_it_loads(memory, project, save, repeated):
    save(project / "CLAUDE.md", "claude")
    save(project / "AGENTS.md", "agents")
    save(project / ".claude/rules/scoped.md", "---\npaths: [src/**]\n---\nscoped")
    save(project / ".cursor/rules/always.mdc", "---\nalwaysApply: true\n---\nalways")
    save(project / ".cursor/rules/asked.mdc", "---\nalwaysApply: false\n---\nasked")
    save(project / ".github/instructions/all.instructions.md", '---\napplyTo: "**"\n---\nall')
    save(project / ".github/instructions/ts.instructions.md", "---\napplyTo:\n- a.ts\n---\nts")
    auto = Path(usual_claude_folder(str(project)))
    save(auto / "MEMORY.md", "- [Linked](linked.md) — a linked fact\n")
    for name in ("linked", "unlisted"):
        save(auto / f"{name}.md", f"---\nname: {name}\n---\n{name} fact")
    sources.import_discovered(memory.ws, Options())
    memory.write(Draft("claude"))
    assert repeated("claude") == ["claude", "linked"]
    assert repeated("codex") == ["agents"]
    assert repeated("cursor") == ["agents", "always"]
    assert repeated("copilot") == ["agents", "all"]
    assert repeated(None) == []


def test_a_file_that_is_pulled_in_counts_as_loaded(memory, project, save, repeated):
    sources.import_path(memory.ws, save(project / "AGENTS.md", "agents"))
    save(project / "CLAUDE.md", "See @AGENTS.md\n@CLAUDE.md\n")
    assert repeated("claude") == ["agents"]


def test_an_edited_section_stays_out_and_a_removed_one_comes_back(memory, project, save, repeated):
    sources.import_path(
        memory.ws, save(project / "CLAUDE.md", "## Tools\nnpm\n## Deploys\nTuesday\n")
    )
    save(project / "CLAUDE.md", "## Tools\npnpm\n")
    assert repeated("claude") == ["npm"]


def test_a_session_is_not_given_what_its_host_loads_itself(backstory, project, save):
    save(project / "CLAUDE.md", "## Tools\nInstall with pnpm.\n")
    save(project / "AGENTS.md", "## Deploys\nShip on Tuesday.\n")
    backstory("import", "--all")
    given = backstory.hook("session-start", source="startup")
    assert ("Tuesday" in given, "pnpm" in given, "left out" in given) == (True, False, False)
