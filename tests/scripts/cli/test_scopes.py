import pytest

from tests.scratch import make_repository


@pytest.fixture
def backstory(in_process):
    return in_process


def test_personal_memory_is_saved_moved_exported_and_backed_up(backstory, tmp_path):
    blog = make_repository(tmp_path / "blog")
    assert "no personal memory" in backstory.error("backup", "--personal")
    assert "in personal memory" in backstory("note", "Sign commits.", "--personal")
    assert backstory.json("fact", "editor", "is", "vim", "--personal")["scope"] == "personal"
    id = backstory.json("note", "Use tabs.")["id"]
    assert "(personal) Sign commits." in backstory("list", cwd=blog)
    assert [r["scope"] for r in backstory.json("list", "--scope", "project")["results"]] == [
        "project"
    ]
    assert backstory.json("move", id, "--to", "personal")["scope"] == "personal"
    export = backstory("export", "--personal", cwd=blog)
    assert "Use tabs." in export and "Sign commits." not in backstory("export")
    assert "personal" in backstory.json("backup")["personal"]["path"]
    elsewhere = ("--home", tmp_path / "laptop")
    backstory("import", "-", "--personal", *elsewhere, stdin=export)
    assert backstory("context", *elsewhere, cwd=blog).count("(personal)") == 3


def test_a_link_is_added_listed_proposed_to_and_removed(backstory, tmp_path):
    handbook = make_repository(tmp_path / "handbook")
    backstory("note", "Migrations are reversible.", "--share", cwd=handbook)
    assert backstory("link", "../handbook").endswith("1 memory\n")
    assert backstory.json("link")["results"][0]["path"] == str(handbook)
    assert "(linked: handbook): Migrations" in backstory.hook("session-start", source="startup")
    id = backstory.json("note", "Pin the base image.")["id"]
    assert str(handbook / ".backstory") in backstory("propose", id)
    backstory("unlink", "handbook")
    assert "not linked" in backstory.error("unlink", "../handbook")
