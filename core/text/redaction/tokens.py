"""Providers' tokens and private keys, which their own shape gives away."""

from __future__ import annotations

import re

from .spans import SHORTEST_TOKEN, Span
from .values import is_machine_made

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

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
    ("Doppler token", "dp.pt. dp.st.", r"dp\.[ps]t\.[\w.-]{40,}"),
    ("Figma token", "figd_", r"figd_[\w-]{30,}"),
    ("Postman key", "PMAK-", r"PMAK-[a-f0-9-]{50,}"),
    ("Square token", "sq0", r"sq0(?:atp|csp)-[\w-]{22,}"),
    ("Tailscale key", "tskey-", rf"tskey-{_RUN}[\w-]+"),
    ("Terraform token", ".atlasv1.", r"\w{14}\.atlasv1\.[\w=-]{40,}"),
    ("RubyGems key", "rubygems_", r"rubygems_[a-f0-9]{48}"),
    ("Artifactory key", "AKCp", rf"{_START}AKCp[A-Za-z0-9]{{40,}}"),
    ("private key", "AGE-SECRET-KEY-", r"AGE-SECRET-KEY-1[A-Z0-9]{40,}"),
    ("JWT", "eyJ", r"(?:(?<![\w-])|(?<=\\[nt]))eyJ[\w-]{6,}+\.[\w-]{2,}+\.[\w-]*(?:\.[\w-]{16,})*"),
    ("webhook", "hooks.slack.com/", r"(?<=hooks\.slack\.com/services/)\w+/\w+/\w{16,}"),
    ("webhook", "/api/webhooks/", r"(?<=/api/webhooks/)\d{10,}/[\w-]{30,}"),
)
_PREFIXES = tuple(" ".join([needles for _, needles, _ in _TOKENS]).split())
#: It has no prefix, but follows the id of its key.
_AWS_SECRET = r"A[KS]IA[A-Z0-9]{16}(?s:.{1,120}?)(?<![\w+/])([A-Za-z0-9+/]{40})(?![\w+/=])"

_KEY_HEADER = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
# A key that was cut short has no footer, so the body is recognised by itself: armour headers and
# runs of base64, parted by real or escaped line ends, or by the quotes of a string literal.
_KEY_BODY = (
    r"""(?:(?:[\s"'>,#]|\\+[nr]){0,80}+(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}"""
    r"|[A-Za-z0-9+/=]{16,}+))*+"
)
_KEY_FOOTER = r"(?s:.{0,200}?)-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"


def find(text: str) -> Iterator[Span]:
    if "PRIVATE KEY" in text:
        yield from _private_keys(text)
    long_words = " ".join([word for word in text.split() if len(word) >= SHORTEST_TOKEN])
    # Hashes and UUIDs are the commonest long words, and no token is hexadecimal throughout.
    if not long_words.strip("0123456789abcdef- "):
        return
    if not any(map(long_words.__contains__, _PREFIXES)):
        return
    for kind, needles, pattern in _TOKENS:
        if any(map(long_words.__contains__, needles.split())):
            for match in re.finditer(pattern, text, re.ASCII):
                if "X" * 16 not in match[0].upper():  # as in a manual's example
                    yield *match.span(), kind
    if "AKIA" in long_words or "ASIA" in long_words:
        for match in re.finditer(_AWS_SECRET, text):
            if is_machine_made(match[1]) and not match[1].islower():
                yield *match.span(1), "AWS key"


def _private_keys(text: str) -> Iterator[Span]:
    for match in re.finditer(f"{_KEY_HEADER}({_KEY_BODY})({_KEY_FOOTER})?", text):
        if match[1] or match[2]:
            yield *match.span(), "private key"
