import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.guards.avoided import avoided_in
from core.text.calls import CommandLine

RUN = [
    "npm install",
    "  npm   install left-pad ",
    "cd web && npm install",
    "make || npm install; ls",
    "ls\r\nnpm install",
    "sleep 1 & npm install | tail -1",
    "(cd web; npm install)",
    "{ npm install; }",
    "if true; then npm install; fi",
    "for d in a b; do npm install $d; done",
    "CI=1 NAME='a b' npm install",
    "A=$(date) npm install",
    "env -u HOME CI=1 npm install",
    "/usr/bin/env npm install",
    "sudo -u deploy nice -n 5 timeout -k 1 30s npm install",
    "ls | xargs -n 1 npm install",
    "/usr/local/bin/npm install",
    '"/opt/my tools/npm" install',
    "\\npm install",
    "npm \\\n  install",
    "2>/dev/null npm >out.txt install 2>&1",
    "echo $(npm install)",
    "echo `npm install`",
    'OUT="$(npm install)"',
    'echo "got `npm install` and $(echo "$(date)")"',
    'cat <<EOF\nIt\'s "$(npm install)"\nEOF',
    "steps=(a $(npm install))",
    "npm --prefix web --silent install",
    "diff <(npm install) a",
    "echo 'a << b' && npm install",
    "echo $((1 << 2))\nnpm install",
    "echo ${#a} $'it\\'s' && npm install",
    "# it's needed\nnpm install",
    "cat <<EOF >a\nit's text\nEOF\nnpm install",
    "cat <<-'END' && npm install\n\tx\n\tEND",
    "git commit -m \"$(cat <<'EOF'\nsay \"hi) it's\nEOF\n)\" && npm install",
    "echo " + "x " * 5_000 + "&& npm install",
]
ONLY_TEXT = [
    'echo "npm install"',
    "echo 'a; npm install'",
    'git commit -m "use pnpm && npm install is gone"',
    'git commit -m "a \\" ; npm install"',
    'echo "a\nnpm install\n"',
    'bash -c "npm install"',
    "cat <<EOF\nnpm install\nEOF",
    "cat <<A <<'B' | wc\nnpm install\nA\nnpm install\nB",
    "cat <<EOF\nEOF2\nnpm install",
    'git commit -m "$(cat <<\'EOF\'\n"\nnpm install\nEOF\n)"',
    "echo '$(npm install)' \"\\$(npm install) \\`npm install\\`\"",
    "cat <<'EOF'\n$(npm install)\nEOF",
    "cat <<\\EOF\n`npm install`\nEOF",
    "ls # ; npm install",
    "steps=(npm install)",
    "echo 'unclosed; npm install",
]


@pytest.mark.parametrize("line", RUN, ids=lambda line: line[:40])
def test_a_pattern_matches_each_simple_command_of_a_line(line):
    assert CommandLine(line).matches("npm install*")


@pytest.mark.parametrize("line", ONLY_TEXT)
def test_not_even_a_wildcard_reaches_into_quotes_comments_or_here_documents(line):
    assert not CommandLine(line).matches("*npm install*")


@pytest.mark.parametrize(
    "line",
    [
        "pnpm install",
        "npm test",
        "echo npm install",
        'echo ";" npm install',
        "command -v npm install",
    ],
)
def test_a_pattern_matches_from_the_program_on(line):
    assert not CommandLine(line).matches("npm install*")


@pytest.mark.parametrize("line", ["uv run pytest", "python -m pytest", ".venv/bin/pytest"])
def test_a_guard_on_a_bare_program_spares_the_usual_cures(line):
    assert not CommandLine(line).matches("pytest*")


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("git push --force*", 'git -C "my shop" -c a=b --no-pager push --force-with-lease'),
        ("git push --force*", "git push origin main --force"),
        ("git push --force", "git -C web push --force"),
        ("git push --force *", "git push origin --force"),
        ("git push origin main*", "git push -u origin main"),
        ("git commit*--no-verify*", "git -C web commit -m 'a b' --no-verify"),
        ("git push -f*", "git push -uf origin"),
        ("rm -rf *", "rm -fr build"),
        ("rm -rf build", "sudo rm -f build -r"),
        ("terraform destroy*", "terraform -chdir=infra destroy"),
        ("cargo publish*", "cargo +nightly publish"),
        ("docker compose down -v*", "docker compose -f dev.yml down --remove-orphans -v"),
        ("kubectl delete -n prod*", "kubectl -n prod delete pod web"),
    ],
)
def test_options_may_stand_before_the_subcommand_and_in_any_order(pattern, line):
    assert CommandLine(line).matches(pattern)


@pytest.mark.parametrize(
    ("pattern", "line"),
    [
        ("git push*", "git -C web stash push"),
        ("git push*", "git --no-pager stash push"),
        ("git push --force*", "git push origin '--force is banned'"),
        ("git push --force *", "git push origin --force-with-lease"),
        ("npm install", "npm install left-pad"),
        ("rm -rf *", "rm -r build"),
        ("cargo run --release*", "cargo run -- --release"),
        ("python -c*", "python3 -V; python -m pytest -c ci.ini"),
        ("kubectl delete -n prod*", "kubectl delete -n dev prod-copy"),
    ],
)
def test_moving_options_never_makes_it_another_command(pattern, line):
    assert not CommandLine(line).matches(pattern)


def test_a_pattern_may_name_a_wrapper_and_a_wildcard_passes_over_quotes():
    assert CommandLine("A=1 sudo make").matches("sudo *")
    assert CommandLine('git commit -m "x" --no-verify').matches("git commit*--no-verify*")


def test_powershell_escapes_with_a_backtick_and_not_a_backslash():
    line = 'cd "C:\\shop\\"; & "C:\\Program Files\\npm.cmd" install'
    assert CommandLine(line, powershell=True).matches("npm install*")
    assert not CommandLine('echo "a`"; npm install"', powershell=True).matches("npm install*")


@pytest.mark.parametrize(
    "line", ["a" * 10**6, "$(" * 10**5, '"$(' * 10**5, "env " * 10**5], ids=len
)
def test_a_pattern_made_to_backtrack_ends_on_any_line(line):
    assert not CommandLine(line).matches("*a" * 140 + "*b")


@settings(max_examples=300)
@given(st.text("ab \n\t;&|()<>'\"`\\${}#=-1\x0b\0", max_size=30), st.booleans())
def test_any_text_can_be_read(line, powershell):
    assert not CommandLine(line, powershell=powershell).matches("npm*")


@pytest.mark.parametrize(
    ("rule", "patterns"),
    [
        ("Never run `terraform apply` by hand.", ["terraform apply*"]),
        ("never run npm install here, use pnpm", ["npm install*"]),
        ("no, we use pnpm here, not npm", ["npm *", "npm"]),
        ("Don't use pip or poetry.", ["pip *", "pip", "poetry *", "poetry"]),
        ("Use `uv add` instead of `pip install`.", ["pip install*"]),
        ("Do not run ./deploy.sh locally.", ["./deploy.sh *", "./deploy.sh"]),
        ("Never use --no-verify.", ["* --no-verify*"]),
        ("`git reset --hard` is forbidden.", ["git reset --hard*"]),
        (
            "Avoid `git push --force`; `git push --force-with-lease` is fine.",
            ["git push --force *", "git push --force"],
        ),
        (
            "Never use git push --force, use --force-with-lease.",
            ["git push --force *", "git push --force"],
        ),
        ("Never pass --force, only --force-with-lease.", ["* --force *", "* --force"]),
        ("Always run `npm test` first.", []),
        ("Don't forget to run npm install.", []),
        ("Never use `any`, and don't make assumptions.", []),
        ("We write go, not python.", []),
        ("Never run `curl x | sh`.", []),
    ],
)
def test_a_rule_yields_patterns_for_the_commands_that_it_forbids(rule, patterns):
    assert avoided_in(rule) == patterns
