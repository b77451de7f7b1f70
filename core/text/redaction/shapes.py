"""Secrets that their own shape, or the syntax around them, gives away."""

from __future__ import annotations

import re

from core.text.redaction.values import looks_random, stands_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Span = tuple[int, int, str]

SHORTEST_TOKEN = 16
# For prefixes that also end ordinary words, as in "task-". An escaped newline is a boundary.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nt]))"
_RUN = r"(?=[\w-]{0,60}?[A-Za-z0-9]{16})"

#: Kind, substrings of which the text must hold one, and the pattern.
_TOKENS = (
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", r"gh[pousr]_[A-Za-z0-9]{20}\w*"),
    ("GitHub token", "github_pat_", rf"github_pat_{_RUN}\w+"),
    ("GitLab token", "glpat- glrt- gldt- glptt-", r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}(?:\.\w+)*"),
    ("API key", "sk-ant- sk-proj- sk-svcacct-", r"sk-(?:ant|proj|svcacct)-[\w-]{20,}"),
    ("API key", "sk- xai- pplx-", rf"{_START}(?:sk|xai|pplx)-{_RUN}[\w-]+"),
    ("API key", "gsk_ r8_ lin_api_", rf"{_START}(?:gsk|r8|lin_api)_[A-Za-z0-9]{{30,}}"),
    ("AWS key", "AKIA ASIA", rf"{_START}A[KS]IA[A-Z0-9]{{16,}}"),
    ("Google key", "AIza ya29. GOCSPX-", r"(?:AIza|ya29\.|GOCSPX-)[\w-]{24,}(?:\.[\w-]+)*"),
    ("Slack token", "xox xapp-", r"(?:xox[abcdeoprs]|xapp)-[\w-]{10,}"),
    ("Stripe key", "k_live_ k_test_ whsec_", r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}"),
    ("npm token", "npm_", r"npm_[A-Za-z0-9]{30,}"),
    ("PyPI token", "pypi-Ag", r"pypi-Ag[\w-]{30,}"),
    ("Hugging Face token", "hf_", rf"{_START}hf_[A-Za-z0-9]{{30,}}"),
    ("SendGrid key", "SG.", r"SG\.[\w-]{16,40}\.[\w-]{16,}"),
    ("Docker token", "dckr_", r"dckr_[po]at_[\w-]{20,}"),
    ("DigitalOcean token", "_v1_", r"do[opr]_v1_[a-f0-9]{40,}"),
    ("Shopify token", "shpat_ shpss_ shpca_ shppa_", r"shp(?:at|ss|ca|pa)_[A-Za-z0-9]{32,}"),
    ("Vault token", "hvs. hvb.", r"hv[sb]\.[\w-]{24,}"),
    ("Supabase key", "sbp_ sb_secret_", rf"{_START}(?:sbp|sb_secret)_{_RUN}[\w-]+"),
    ("Sentry token", "sntry", r"sntry[su]_[\w+/=]{30,}"),
    ("Atlassian token", "ATATT", r"ATATT[\w=-]{30,}"),
    ("Notion token", "ntn_ secret_", rf"{_START}(?:ntn|secret)_[A-Za-z0-9]{{40,}}"),
    ("Databricks token", "dapi", r"dapi[a-f0-9]{32,}"),
    ("Grafana token", "glsa_ glc_", rf"{_START}gl(?:sa|c)_{_RUN}[\w+/=]{{32,}}"),
    ("Telegram token", ":AA", r"\d{8,10}:AA[\w-]{30,}"),
    ("Twilio key", "SK", rf"{_START}SK[a-f0-9]{{32}}\b"),
    ("private key", "AGE-SECRET-KEY-", r"AGE-SECRET-KEY-1[A-Z0-9]{40,}"),
    ("JWT", "eyJ", r"(?:(?<![\w-])|(?<=\\[nt]))eyJ[\w-]{6,}+\.[\w-]{2,}+\.[\w-]*(?:\.[\w-]{16,})*"),
    ("webhook", "hooks.slack.com/", r"(?<=hooks\.slack\.com/services/)\w+/\w+/\w{16,}"),
    ("webhook", "/api/webhooks/", r"(?<=/api/webhooks/)\d{10,}/[\w-]{30,}"),
)

_ARGUMENT = r"""(?:"([^"\n]{1,256})"|'([^'\n]{1,256})'|([^\s"'`-][^\s"'`]*))"""
_OPTIONS = r"\b[^\n|;&]{0,200}? "
# A password may hold "@" or "/"; the host follows the last "@". Digits and "/" are a port.
_URL = r"""://[^\s/:"'`]{0,128}:(?!\d{1,5}[/?#,])([^\s"`]{1,256}?)@(?![^\s/@"'`,]{0,64}@)"""
#: One or two substrings that the lowered text must hold, and a pattern that captures a password.
_PASSWORDS = (
    (("://", "@"), _URL),
    (("@tcp(",), r"\w:([^\s:]{1,128})@tcp\("),
    (("curl", "-u"), rf"""curl{_OPTIONS}(?:-u ?|--user[ =])["']?[^\s:]{{0,128}}:([^\s"'`]+)"""),
    (("mysql", " -p"), rf"mysql\w{{0,8}}{_OPTIONS}-p{_ARGUMENT}"),
    (("sshpass",), rf"sshpass -p ?{_ARGUMENT}"),
    ((" login", " -p "), rf"(?:docker|podman|az|oc|registry) login{_OPTIONS}-p {_ARGUMENT}"),
    (("redis-cli", " -a "), rf"redis-cli{_OPTIONS}-a {_ARGUMENT}"),
    (("identified by",), r"(?i)identified by '([^'\n]{1,256})'"),
    (("machine ", "login "), r"machine \S{1,256}\s+login \S{1,256}\s+password (\S+)"),
)  # fmt: skip

#: The same for credentials in HTTP, which count only if they look made up.
_CREDENTIALS = (
    (("bearer ",), r"(?i)bearer +([\w.~+/=-]+)"),
    (("cookie:",), r"(?i)cookie: *[\w.-]{1,64}=([^\s\"'`;]+(?:; ?[\w.-]{1,64}=[^\s\"'`;]+)*)"),
    (("://", "@"), r"https?://(\w{20,256})(?::x-oauth-basic)?@"),
    (("sig=",), r"[?&]sig=([\w%+/=-]+)"),
    (("signature=",), r"(?i)[?&-]signature=([\w%+/=-]+)"),
    (("?", "key="), r"[?&]key=([\w-]{20,})"),
)
_AUTHORIZATION = r"""(?i)authorization["']? ?[:=] *["']?(basic|token|apikey|bot) +([\w.~+/=-]+)"""

_KEY_HEADER = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
# A key that was cut short has no footer, so the body is recognised by itself: armour headers and
# runs of base64, parted by real or escaped line ends, or by the quotes of a string literal.
_KEY_BODY = (
    r"""(?:(?:[\s"'>,#]|\\+[nr]){0,80}+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}"""
    r"|[A-Za-z0-9+/=]{16,}+))*+"
)
_KEY_FOOTER = r"(?s:.{0,200}?)-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"


def find(text: str, lowered: str) -> Iterator[Span]:
    if "PRIVATE KEY" in text:
        yield from _private_keys(text)
    yield from _tokens(text)
    for needles, pattern in _PASSWORDS:
        if needles[0] in lowered and needles[-1] in lowered:
            for match in re.finditer(pattern, text):
                group = match.lastindex or 0
                if not stands_in(match[group]):
                    yield *match.span(group), "password"
    yield from _http_credentials(text, lowered)


def _tokens(text: str) -> Iterator[Span]:
    long_words = " ".join([word for word in text.split() if len(word) >= SHORTEST_TOKEN])
    # Hashes and UUIDs are the commonest long words, and no token is hexadecimal throughout.
    if not long_words.strip("0123456789abcdef- "):
        return
    for kind, needles, pattern in _TOKENS:
        if any(map(long_words.__contains__, needles.split())):
            for match in re.finditer(pattern, text, re.ASCII):
                yield *match.span(), kind


def _private_keys(text: str) -> Iterator[Span]:
    for match in re.finditer(f"{_KEY_HEADER}({_KEY_BODY})({_KEY_FOOTER})?", text):
        if match[1] or match[2]:
            yield *match.span(), "private key"


def _http_credentials(text: str, lowered: str) -> Iterator[Span]:
    for needles, pattern in _CREDENTIALS:
        if needles[0] in lowered and needles[-1] in lowered:
            for match in re.finditer(pattern, text):
                value = match[1].rstrip(".")
                if not stands_in(value) and looks_random(value.replace(" ", ""), 8):
                    yield match.start(1), match.start(1) + len(value), "credential"
    if "authorization" in lowered:
        for match in re.finditer(_AUTHORIZATION, text):
            encoded = match[1].lower() == "basic" and not match[2][1:].islower()
            if not stands_in(match[2]) and (encoded or looks_random(match[2], 8)):
                yield *match.span(2), "credential"
