import random
import string
import subprocess
import sys
from dataclasses import make_dataclass

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.secrets import ORDINARY
from benchmarks.secrets import settings as secret_settings
from core.model.drafts import Draft
from core.text.redaction import MARK, redact, scrubbed, scrubbed_draft
from tests.scratch import FROM_SOURCE

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"


def made_up(length, alphabet=ALNUM):
    return "".join(random.Random(length).choices(alphabet, k=length - 1)) + "7"


TOKENS = [
    "ghp_" + made_up(36),
    "ghs_" + "a" * 36,
    "github_pat_" + made_up(22) + "_" + made_up(59),
    "glpat-" + made_up(20),
    "sk-" + made_up(48),
    "sk-ant-api03-" + made_up(93, ALNUM + "-_"),
    "sk-proj-" + made_up(120, ALNUM + "-_"),
    "AKIA" + made_up(16, string.ascii_uppercase),
    "AIza" + made_up(35),
    "xoxb-" + "1234567890-" + made_up(24),
    "sk_live_" + made_up(24),
    "npm_" + made_up(36),
    "pypi-Ag" + made_up(70),
    "hf_" + made_up(34),
    "SG." + made_up(22) + "." + made_up(43),
    "dop_v1_" + made_up(64, HEX),
    "eyJ" + made_up(20) + ".eyJ" + made_up(40) + "." + made_up(43),
]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:6])
@pytest.mark.parametrize("frame", ["{}", "use {} for CI.", '"a\\n{}"', "İİ 密钥{}。", "({})"])
def test_provider_tokens_are_removed_wherever_they_stand(token, frame):
    clean, kinds = redact(frame.format(token))
    assert clean == frame.format(MARK)
    assert len(kinds) == 1


@pytest.mark.parametrize(
    "frame",
    [
        "postgres://app:{}@db.internal:5432/shop",
        "redis://:{}@cache",
        "smtp://ci@example.test:{}@mail.example.test",
        "app:{}@tcp(db:3306)/shop",
        "DB_PASSWORD={}",
        "export PGPASSWORD='{}' && psql",
        "password: {}\nuser: app",
        'password = "{}"',
        '{{"password": "{}", "user": "app"}}',
        '{{\\"password\\":\\"{}\\"}}',
        "os.environ['DB_PASS'] = '{}'",
        "Server=db;Pwd={};Database=shop",
        "login?password={}&next=home",
        "<password>{}</password>",
        "deploy --password {}",
        "deploy --password={} --force",
        "mysql -u root -p{} shop",
        "curl -s -u admin:{} https://example.test",
        "sshpass -p {} ssh host",
        "docker login -u ci -p {}",
        "redis-cli -h cache -a {}",
        "CREATE USER app IDENTIFIED BY '{}'",
        "ALTER ROLE app PASSWORD '{}'",
        "machine example.test login ci password {}",
    ],
)
@pytest.mark.parametrize("password", ["hunter2", "swordfish", "p@ss/W0rd!x"])
def test_passwords_are_removed_and_their_surroundings_kept(frame, password):
    if "://" in frame and "@" in password:
        password = password.replace("/", "")
    assert redact(frame.format(password)) == (frame.format(MARK), ["password"])


@pytest.mark.parametrize(
    "frame",
    [
        "The password is {}.",
        "the password for the staging db is {}, keep it safe",
        "my api key is {}",
        "api_key={}",
        "apiKey: '{}'",
        "**Token:** {}",
        "AWS_SECRET_ACCESS_KEY={}",
        "DATADOG_KEY={}",
        'client_secret: str = "{}"',
        "X-Api-Key: {}",
        "curl -H 'Authorization: Bearer {}' localhost",
        "Authorization: Basic {}",
        "Cookie: session={}",
        "//registry.test/:_authToken={}",
        "https://example.test/a?sv=1&sig={}&x=1",
        "run --token {} now",
    ],
)
@pytest.mark.parametrize("value", [made_up(32), made_up(40, HEX), made_up(900)], ids=len)
def test_made_up_values_are_removed_where_a_name_says_what_they_are(frame, value):
    assert redact(frame.format(value))[0] == frame.format(MARK)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\\n", " ", '\\n"\n  "'])
@pytest.mark.parametrize("whole", [True, False])
def test_private_keys_are_removed_even_when_cut_short(line_end, whole):
    armour = "-----{} RSA PRIVATE " + "KEY-----"
    lines = [armour.format("BEGIN"), made_up(64), made_up(63) + "/"]
    key = line_end.join(lines + ["Ab==", armour.format("END")] * whole)
    assert redact(f"Key:\n{key}\nKeep it safe.") == (
        f"Key:\n{MARK}\nKeep it safe.",
        ["private key"],
    )


@pytest.mark.parametrize(
    "text",
    [
        f"Fixed in {made_up(40, HEX)}, see sha256:{made_up(64, HEX)}",
        f"The token refresh was fixed in {made_up(40, HEX)}",
        "Request 3f2b8c1e-9d4a-4b7e-8a21-6c5d4e3f2a1b failed",
        "idempotency_token=3f2b8c1e-9d4a-4b7e-8a21-6c5d4e3f2a1b",
        "password=$DB_PASSWORD token=${TOKEN} secret: ${{ secrets.DEPLOY }}",
        "API_KEY=<your key> or API_KEY=your-api-key or PASSWORD=******** or TOKEN=...",
        "postgres://user:${PASSWORD}@db and postgres://user:password@db",
        "http://localhost:8080/users/@me and git@example.test:team/repo.git",
        "password = os.environ['DB_PASSWORD']; token = request.headers.get('X-Token')",
        "connect(user=user, password=password, api_key=settings.api_key)",
        "const token = await getToken(); apiKey: process.env.S3_API_KEY",
        "def login(password: str, token: Optional[str] = None)",
        "password = hashed_password",
        "self.password = given",
        "DB_PASSWORD=os.getenv('DB_PASSWORD') but the password is secret",
        "getpass('Password: '), auth: httpx2.Auth, SERVER_AUTH = '1.3.6.1.5.5.7.3.1'",
        "max_tokens=4096, token: 15 minutes, token_budget=2000, cache_key=user42profile",
        "The password is stored in the vault. The token is base64-encoded.",
        "The password is argon2id hashed and the secret is in config/secrets2.yaml",
        "Password: must be twelve characters or more",
        "Use Bearer authentication; send Authorization: Bearer <token>",
        "task-queue-for-background-processing and sk-learn-compatible-estimators",
        "Files start with -----BEGIN PRIVATE " + "KEY----- and must not be committed",
        "PWD=/srv/app bypass=always first pass: tokenise",
        "mysql -u root -p shop; mkdir -p build; docker run -p 8080:80",
        "docker login --password-stdin; the --password flag is deprecated",
        "SSH_KEY=~/.ssh/id_ed25519 PRIMARY_KEY=order_id2024",
        "if password == expected and token != 'IDENT'",
    ],
)
def test_hashes_placeholders_references_and_prose_are_left_alone(text):
    assert redact(text) == (text, [])


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ("DB_PASSWORD={}", "S3cr3t(pass)!"),
        ("DB_PASSWORD={}", "SUPER_SECRET"),
        ("SECRET_KEY='{}'", "insecure-a$b(c)d e"),
        ("The staging password is {}.", "Swordfish"),
        ("https://{}@example.test/repo.git", made_up(40, HEX)),
    ],
)
def test_secrets_that_resemble_code_words_or_hashes_are_removed(frame, secret):
    assert redact(frame.format(secret))[0] == frame.format(MARK)


SETTINGS = secret_settings()


@pytest.mark.parametrize("group", [group for group in SETTINGS if group != ORDINARY])
@pytest.mark.parametrize(
    ("password", "key"),
    [("Winter2024!", made_up(40)), ("2024#Winter", made_up(32, HEX)), (made_up(12), made_up(300))],
    ids=["worded", "numbered", "random"],
)
def test_a_secret_is_removed_from_each_setting_and_all_else_kept(group, password, key):
    secrets = {"<P>": password, "<K>": key, "<A>": TOKENS[7], "<T>": TOKENS[0]}
    for setting in SETTINGS[group]:
        text = expected = setting
        for place, secret in secrets.items():
            text, expected = text.replace(place, secret), expected.replace(place, MARK)
        assert redact(text)[0] == expected


@pytest.mark.parametrize("text", SETTINGS[ORDINARY])
def test_what_merely_looks_like_a_secret_is_left_alone(text):
    assert redact(text) == (text, [])


@pytest.mark.parametrize(
    ("frame", "secret"),
    [
        ("The wifi password is {}.", "swordfish"),
        ('The passphrase is "{}" for now', "correct horse battery staple"),
        ("The PIN is {}, and the door is on the left", "4821"),
        ("Пароль: {}", "Зима2024"),
        ("The password is, I think, {}", made_up(14)),
        ("`vault login {}` fixed it", made_up(12)),
        ("npm config set //registry.test/:_authToken {}", made_up(14)),
        ("Use this API key:\n{} and retry", made_up(32)),
        ("The password was changed from {0} to {0}.", "hunter2"),
        (f"AWS gave me {TOKENS[7]} and {{}}", made_up(40)),
    ],
)
def test_a_secret_that_only_its_place_gives_away_is_removed(frame, secret):
    assert redact(frame.format(secret))[0] == frame.format(MARK).replace(TOKENS[7], MARK)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("a <private>b\n\nc</private> d <PRIVATE >e</Private> f", "a # d # f"),
        ('a <private why="hr">b</private> c', "a # c"),
        ("a <private>b <private>c</private> d</private> e", "a # e"),
        ("a <private>b. c", "a #"),
        ("a<private>b", "a#"),
        ("b. c</private> d", "# d"),
        ("a `<private>b</private>` c", "a `#` c"),
        ('{"a": "<private>b<\\/private>"}', '{"a": "#"}'),
        ("Use `<private>` and `</private>`.", None),
        ("Support the <private> tag in prompts", None),
        ("ssh -i <private key> or <private-key>", None),
    ],
)
def test_private_text_is_removed_and_a_mention_of_the_tag_is_not(text, kept):
    expected = (kept.replace("#", MARK), ["private text"]) if kept else (text, [])
    assert redact(text) == expected


@pytest.mark.parametrize(
    "filler",
    [
        "password,",
        "password|a\n",
        "密码是",
        "key=aB1",
        "curl -u ",
        "<private>",
        "PIN is ",
        "token:\n",
        "cargo login a ",
    ],
)
def test_work_grows_no_faster_than_the_text(filler):
    def steps(times):
        taken = 0

        def count(*_arguments):
            nonlocal taken
            taken += 1

        sys.setprofile(count)
        try:
            redact(filler * times)
        finally:
            sys.setprofile(None)
        return taken

    redact(filler * 400)  # compiles what it needs
    assert steps(1_600) < 4.5 * steps(400)


@pytest.mark.parametrize(
    ("fields", "frame"),
    [
        ({"key": "staging db password"}, "{}"),
        ({"title": "DB password"}, "{}"),
        ({"title": "Password for the staging db:"}, "`{}` until June"),
        ({"title": "Stripe API key (test)"}, "It is {}, from the console"),
        ({"tags": ("db", "password")}, "{}"),
    ],
)
def test_a_value_stored_apart_from_its_name_is_judged_by_that_name(fields, frame):
    found = []
    assert scrubbed_draft(Draft(frame.format(made_up(20)), **fields), found) == Draft(
        frame.format(MARK), **fields
    )
    assert len(found) == 1
    for text in ("kept in the vault", "Rotate, then restart", "Steps\n1. Ask", "1Password"):
        if "key" not in fields or text.islower():
            assert scrubbed_draft(Draft(text, **fields), []).text == text


def test_a_secret_that_is_named_once_is_removed_wherever_it_is_repeated():
    def draft(word):
        text = f"The password is {word}. I tried {word} twice."
        return Draft(text, key=f"db/{word}", title=f"Rotate {word}", tags=("db", word))

    assert scrubbed_draft(draft(made_up(12)), []) == draft(MARK)
    assert redact("password=postgres for postgres")[0] == f"password={MARK} for postgres"


def test_nearly_every_generated_password_is_removed_whatever_signs_it_has():
    chance, signs = random.Random(0), ALNUM + "!#$%&()*+-<=>?@[]^_{}~"
    passwords = ["".join(chance.choices(signs, k=16)) for _ in range(300)]
    for frame in ("password: {}", "The password is “{}”.", "Use {} as the password"):
        missed = [each for each in passwords if each[4:12] in redact(frame.format(each))[0]]
        assert len(missed) <= 9, missed


PIECES = [*TOKENS[:5], "password", "token", "=", ": ", " is ", '"', "'", " ", "\n", "://", "@"]
PIECES += [":", "hunter2", MARK, "Bearer ", "--", "\ud800", "İ", "mysql -p", "&", "\\", "."]
PIECES += ["<private>", "</private>", "`", ",", "|", "密码", "_PROD"]


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_redacting_twice_changes_nothing_more(text):
    clean, _ = redact(text)
    assert redact(clean) == (clean, [])


def test_ordinary_text_compiles_no_pattern():
    reply = (
        "The auth token (30s) is in `src/auth/token.py`, and the password form keeps the API key: "
        "see https://example.test/docs. It refuses a wrong password.\n\nAll tests pass: 42."
    )
    script = (
        "import re; from core.text.redaction import redact; re._compile = None;"
        f"print(redact({reply!r})[1])"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", FROM_SOURCE + script], text=True).strip()
        == "[]"
    )


def test_a_secret_in_a_dataclass_is_redacted_at_any_depth():
    skip = make_dataclass("Skip", ["line", "reasons"], frozen=True, slots=True)
    found = []
    clean = scrubbed([skip(3, ("DB_PASSWORD=hunter2x",))], found)
    assert (clean, found) == ([skip(3, (f"DB_PASSWORD={MARK}",))], ["password"])
