import pytest

from core.model.records import Action, Actor, Origin
from core.recall import scoped_rules
from core.transfer import sources
from core.transfer.importing import Options


@pytest.fixture
def rule(project):
    def write(name, front, body="Keep it small."):
        (path := project / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"---\n{front}\n---\n{body}\n", encoding="utf-8")

    return write


@pytest.fixture
def given(memory, open_memory, project, clock):
    def texts(path, host="codex"):
        sources.import_discovered(memory.ws, Options())
        agent = open_memory(project, clock=clock, actor=Actor(Origin.HOOK, host, "s1"))
        return [
            e.record.text.split()[0] for e in scoped_rules.naming(agent.ws, [str(project / path)])
        ]

    return texts


@pytest.mark.parametrize(
    ("name", "front"),
    [
        (".cursor/rules/a.mdc", "globs: *.css,src/**/*.{ts, tsx},src/**/*.tsx"),
        (".cursor/rules/a.mdc", 'globs: "*.css", "src/**/*.tsx"'),
        (".cursor/rules/deep/a.mdc", 'globs: ["**/*.tsx", "!lib/**"]'),
        (".claude/rules/a.md", "paths:\n  - src/**/*.{ts,tsx}"),
        (".claude/rules/a.md", "paths: |\n  *.css\n  src/"),
        (".github/instructions/a.instructions.md", 'applyTo: "**/*.css,src/**"'),
        ("src/.cursor/rules/a.mdc", "globs: *.tsx"),
        ("src/.cursor/rules/a.mdc", "globs: src/ui/*.tsx"),
        ("src/.cursor/rules/a.mdc", "alwaysApply: true"),
        ("src/.claude/rules/a.md", "paths: ui/**"),
    ],
)
def test_a_rule_is_for_the_files_that_it_names(rule, given, name, front):
    rule(name, front)
    assert given("src/ui/Cart.tsx") == ["Keep"]
    assert given("lib/ui/Cart.tsx") == given("../src/ui/Cart.tsx") == []


def test_the_same_rule_in_two_packages_holds_in_both(rule, given):
    for package in ("web", "api"):
        rule(f"{package}/.cursor/rules/a.mdc", "globs: src/**")
    assert given("web/src/a.ts") == given("api/src/a.ts") == ["Keep"]


def test_a_host_is_not_given_its_own_rules_nor_a_copy_of_one(rule, given):
    rule(".cursor/rules/a.mdc", "globs: *.ts", "Cursor's")
    rule(".claude/rules/b.md", "paths: *.ts", "Claude's")
    rule(".cursor/rules/c.mdc", "globs: *.ts", "Both")
    rule(".claude/rules/c.md", "paths: *.ts", "Both")
    assert given("a.ts", "claude") == ["Cursor's"]
    assert given("a.ts", "cursor") == ["Claude's"]
    assert sorted(given("a.ts")) == ["Both", "Claude's", "Cursor's"]


def test_only_a_rule_for_some_files_stays_out_of_the_digest(backstory, rule):
    rule(".cursor/rules/a.mdc", "globs: *.ts", "Scoped")
    rule(".cursor/rules/b.mdc", "globs: *.ts\nalwaysApply: true", "Always")
    rule(".cursor/rules/c.mdc", "globs:", "Prose\n\nApplies to: every service")
    rule(".github/instructions/d.instructions.md", 'applyTo: "**"', "Everywhere")
    backstory("import", "--all")
    digest = backstory("context")
    assert all(word in digest for word in ("Always", "Prose", "Everywhere"))
    assert "Scoped" not in digest
    scoped = backstory.json("search", "Scoped")["results"][0]["id"]
    assert "names its files" in backstory("context", "--explain", scoped)
    backstory("config", "set", "recall_on_touch", "false")
    assert "Scoped" in backstory("context")


def test_a_forgotten_rule_is_not_given(memory, rule, given):
    rule(".cursor/rules/a.mdc", "globs: *.ts")
    assert given("a.ts")
    memory.act(memory.entries()[0].id, Action.FORGET)
    assert given("a.ts") == []


def test_a_long_rule_comes_whole_and_once_over_several_touches(backstory, project, rule):
    parts = (f"## Part {n}\n\n{'Name things well. ' * 150}End{n}.\n" for n in range(4))
    rule(".cursor/rules/a.mdc", "globs: *.ts", "\n".join(parts))
    backstory("import", "--all")
    read = {"tool_name": "Read", "tool_input": {"file_path": str(project / "a.ts")}}
    touches = [backstory.hook("file-touch", **read) for _ in range(3)]
    assert ["".join(touches).count(f"End{n}.") for n in range(4)] == [1] * 4
    assert touches[2] == ""
