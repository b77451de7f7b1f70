CENTS = "## Money\n\nAmounts are whole cents.\n\n"


def test_a_session_is_not_given_a_rule_that_was_deleted(backstory):
    rules = backstory.folder / "AGENTS.md"
    rules.write_text(f"{CENTS}## Packages\n\nInstall with yarn.\n", encoding="utf-8")
    backstory("import", rules)
    assert "yarn" in backstory.hook("session-start", "one", source="startup")
    rules.write_text(CENTS, encoding="utf-8")
    given = backstory.hook("session-start", "two", source="startup")
    assert "cents" in given and "yarn" not in given
