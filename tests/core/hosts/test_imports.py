import pytest

from core.hosts.imports import pulled_in
from core.hosts.instructions import HostLoaded
from core.transfer import sources
from core.transfer.importing import Options


@pytest.fixture
def reopen(open_memory, project, clock):
    return lambda: open_memory(project, clock=clock)


def texts(memory):
    return sorted(entry.record.text for entry in memory.entries())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("\ufeff@a.md\r\n- **@b.md** and @c\\ d.md#part", ["a.md", "b.md", "c d.md"]),
        ("`@a.md` ``see ` @b.md `` `x` @c.md", ["c.md"]),
        ("```\n@a.md\n```\n~~~\n@b.md\n~~~\n<!-- @c.md\n-->\n@d.md", ["d.md"]),
        ("me@a.md @../out.md @/etc/a.md @~/a.md @//far/a.md @.env @types/node @a\0.md", []),
    ],
)
def test_only_the_projects_prose_that_is_named_outside_code_is_pulled_in(project, text, names):
    (project / "CLAUDE.md").write_bytes(text.encode())
    assert pulled_in(str(project), str(project / "CLAUDE.md")) == names


def test_a_link_out_of_the_repository_or_to_a_secret_is_not_followed(memory, project, save):
    (project / "out.md").symlink_to(save(project.parent / "out.md", "Outside"))
    (project / "env.md").symlink_to(save(project / ".env", "Hidden"))
    sources.import_path(memory.ws, save(project / "CLAUDE.md", "# A\nOwn\n# B\n@out.md @env.md"))
    assert texts(memory) == ["Own"]


def test_imports_nest_and_a_circle_ends(memory, project, save):
    save(project / "docs/0.md", "Zero\n# More\n@1.md @../.claude/CLAUDE.md")
    for n in range(1, 7):
        save(project / f"docs/{n}.md", f"Step {n}\n# More\n@{n + 1}.md @0.md")
    sources.import_path(memory.ws, save(project / ".claude/CLAUDE.md", "@./../docs/0.md"))
    assert texts(memory) == ["Step 1", "Step 2", "Step 3", "Step 4", "Zero"]
    for host, loads in (("claude", True), ("codex", False)):
        loaded = HostLoaded(host, str(project))
        assert {loaded.repeats(entry.record) for entry in memory.entries()} == {loads}


def test_what_is_pulled_in_is_followed_as_it_comes_changes_and_goes(reopen, project, save):
    sources.import_path(reopen().ws, save(project / "CLAUDE.md", "@a.md"))
    for text in ("Use yarn.", "Use pnpm."):
        save(project / "a.md", text)
        assert texts(reopen()) == [text]
    save(project / "b.md", "Ship on Tuesday.")
    save(project / "CLAUDE.md", "@b.md")
    assert texts(reopen()) == ["Ship on Tuesday."]


def test_a_file_of_another_source_is_left_to_its_format(reopen, project, save):
    save(
        project / "docs/adr/0001-xml.md",
        "# 1. Use XML\n\n## Status\n\nRejected\n\n## Decision\n\nXML",
    )
    save(project / "CLAUDE.md", "@docs/adr/0001-xml.md")
    sources.import_discovered(reopen().ws, Options())
    save(project / "CLAUDE.md", "@docs/adr/0001-xml.md\n# Own\nOwn")
    assert texts(reopen()) == ["Own"]


def test_a_stray_git_folder_above_widens_neither_imports_nor_globs(memory, tmp_path, save):
    (tmp_path / "stray/.git").mkdir(parents=True)
    save(tmp_path / "stray/out.md", "Outside")
    sources.import_path(memory.ws, save(tmp_path / "stray/app/CLAUDE.md", "Own\n# B\n@../out.md"))
    rule = save(tmp_path / "stray/app/.cursor/rules/a.mdc", "---\nglobs: src/**\n---\nRule")
    sources.import_path(memory.ws, rule)
    assert texts(memory) == ["Own", "Rule\n\nApplies to: src/**"]
