import pytest

from core.lessons.errors import Sort, errors_in

TRACE = 'Traceback (most recent call last):\n  File "{}", line {}, in <module>\n    import x\n{}'


def signature(output, program="make"):
    return errors_in(output, program)[0].signature


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("zsh: command not found: python", "/bin/bash: line 1: python: command not found"),
        (
            TRACE.format("/a/b.py", 3, "ModuleNotFoundError: No module named 'yaml'"),
            TRACE.format("C:\\c\\d.py", 90, "ModuleNotFoundError: No module named 'yaml'"),
        ),
        (
            "2031-03-09T10:00:01 Error: listen EADDRINUSE: address already in use :::3000",
            "2031-04-11T23:59:59 Error: listen EADDRINUSE: address already in use :::8080",
        ),
        (
            "src/a.ts(4,3): error TS2454: Variable 'x' is used before being assigned.",
            "\x1b[31mlib/b.ts(90,1): error TS2454: Variable 'tax' is used before being assigned.",
        ),
        (
            "fatal: cannot lock ref at /a/shop/.git/x.lock (pid 41, 0x7f): Operation not permitted",
            "fatal: cannot lock ref at /srv/b/.git/y.lock (pid 9, 0x11c0): Operation not permitted",
        ),
    ],
)
def test_a_signature_ignores_paths_numbers_times_and_the_shells_wording(one, other):
    assert signature(one) == signature(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (
            "ModuleNotFoundError: No module named 'yaml'",
            "ModuleNotFoundError: No module named 'bs4'",
        ),
        ("zsh: command not found: python", "zsh: command not found: timeout"),
        ("Error: Cannot find module '/a/server.js'", "Error: Cannot find module '/a/worker.js'"),
        ("KeyError: 'DATABASE_URL'", "KeyError: 'REDIS_URL'"),
    ],
)
def test_it_keeps_what_the_error_is_about(one, other):
    assert signature(one) != signature(other)


def test_a_line_that_says_little_is_told_apart_by_its_program():
    assert signature("build failed", "make") != signature("build failed", "cargo")


@pytest.mark.parametrize(
    "output", ["", "Exit code 1", "FAILED\n2 failed, 1 passed", "warning: error-prone"]
)
def test_output_that_names_no_error_has_none(output):
    assert errors_in(output, "make") == []


def test_a_failed_assertion_outweighs_what_the_tests_print():
    output = "error: retrying\nE   AssertionError: assert 3 == 4\n"
    output += "FAILED t.py::test_a - assert 3 == 4"
    assert {error.sort for error in errors_in(output, "pytest")} == {Sort.TEST}
