import json
import string

from core.text.redaction import MARK, redact
from tests.properties.damage import WORDS, chances
from tests.properties.outcomes import given

ALNUM = string.ascii_letters + string.digits
SHAPES = (
    ("ghp_", 36),
    ("glpat-", 20),
    ("sk-ant-api03-", 93),
    ("AIza", 35),
    ("npm_", 36),
    ("hf_", 34),
)
NAMED = (
    "password={}", "DB_PASSWORD: '{}'", '"apiKey": "{}"', "--token {}", "export SECRET_KEY={}",
    "Authorization: Bearer {}", "postgres://app:{}@db.invalid/shop", "?access_token={}&page=2",
)  # fmt: skip


def made_up(chance, length):
    return "".join(chance.choices(ALNUM, k=length - 3)) + "7qZ"


def noise(chance):
    return "".join(word[:30] for word in chance.choices(WORDS, k=chance.randint(0, 4)))


def test_no_token_survives_whatever_stands_around_it():
    for chance in chances(1000):
        prefix, length = chance.choice(SHAPES)
        secret, (opening, closing) = (
            made_up(chance, length),
            chance.choice(['""', "  ", "=,", "\n\n", "()"]),
        )
        text = f"Before {noise(chance)}{opening}{prefix}{secret}{closing}{noise(chance)} after."
        with given(text := chance.choice([text, json.dumps(text)])):
            clean, kinds = redact(text)
            assert secret[:12] not in clean and secret[-12:] not in clean and kinds
            assert clean == text.replace(prefix + secret, MARK)


def test_no_named_secret_survives_whatever_lines_stand_around_it():
    for chance in chances(1000):
        secret = made_up(chance, chance.randint(16, 60))
        text = (
            f"Before {noise(chance)}\n{chance.choice(NAMED).format(secret)}\n{noise(chance)} after."
        )
        with given(text):
            clean = redact(text)[0]
            assert secret[:8] not in clean and secret[-8:] not in clean
            assert clean.startswith("Before ") and clean.endswith(" after.")


def test_text_with_no_secret_is_never_changed():
    for chance in chances(1000):
        with given(text := f"{noise(chance)} the token expires; see max_tokens {noise(chance)}"):
            assert redact(text) == (text, [])
