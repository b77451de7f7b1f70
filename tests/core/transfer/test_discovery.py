from pathlib import Path

from core.hosts.own_memory import usual_claude_folder
from core.transfer import sources
from core.transfer.importing import Options
from tests.core.transfer.made import context_entry, database
from tests.core.transfer.seen import current


def test_sources_are_offered_until_they_are_imported(memory, project, save, home):
    save(project / "AGENTS.md", "## A\nOne\n## B\nTwo\n")
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    save(project / "README.md", "Not memory")
    save(project / "memory.json", '{"limit": 4}')
    save(project / "docs/adr/0001-pg.md", "# Pg\n\n## Status\nAccepted\n## Decision\nThree")
    save(Path(usual_claude_folder(str(project)), "MEMORY.md"), "Four")
    rows = [context_entry("shop", "Five"), context_entry("blog", "Not ours")]
    database(Path.home() / ".context-manager/context.db", entries=rows)

    found = {(each.format, each.count) for each in sources.discover(memory.ws)}
    assert found == {("markdown", 2), ("adr", 1), ("claude-memory", 1), ("context-manager", 1)}
    assert not home.exists()
    sources.import_discovered(memory.ws, Options())
    assert current(memory) == ["Five", "Four", "One", "Three", "Two"]
    assert sources.discover(memory.ws) == []


def test_a_users_store_about_another_project_and_a_damaged_one_are_not_offered(memory, save):
    database(Path.home() / ".context-manager/context.db", entries=[context_entry("blog", "x")])
    save(Path.home() / ".engram/engram.db", "SQLite format 3\0 and then nonsense")
    assert sources.discover(memory.ws) == []


def test_a_projects_folder_stands_for_the_known_files_in_it(memory, project, save):
    save(project / "CLAUDE.md", "One")
    save(project / ".cursorrules", "Two")
    save(project / "README.md", "Not memory")
    assert sources.import_path(memory.ws, project).formats == ["cursor", "markdown"]
    assert current(memory) == ["One", "Two"]
