import subprocess
import sys

from tests.scratch import FROM_SOURCE

SCRIPT = """
import re
re._compile = None  # compiling any pattern now fails
from core.text import clarity, english, redaction, rules, sentences, shell, terms
prompt = "Fix the failing test in src/cart.py, and then run the linter."
print(redaction.redact(prompt)[1], rules.plain_rules(prompt), len(terms.terms(prompt)) > 5)
"""


def test_reading_an_ordinary_prompt_compiles_no_pattern():
    done = subprocess.run(
        [sys.executable, "-c", FROM_SOURCE + SCRIPT], capture_output=True, encoding="utf-8"
    )
    assert (done.stdout.strip(), done.stderr) == ("[] [] True", "")
