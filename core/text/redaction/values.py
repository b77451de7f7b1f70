"""Whether the value beside a telling name is a secret, or only stands for one."""

from __future__ import annotations

import re

from .names import FAINT, SURE, Name
from .spans import MARK

_ORDINARY = (
    " none null nil undefined true false yes no on off str string int bool bytes text any optional"
    " required unset empty hidden masked redacted password token value todo tbd n/a env"
    " hashed encrypted missing invalid expired rotated unchanged same prompt include omit inherit"
    " secretstr varchar pw pwd pass example placeholder dummy changeme bearer basic disabled"
    " enabled unknown wrong incorrect stdin mandatory erforderlich obligatoire"
    " requis obligatoria requerida obrigatória "
)
_TEMPLATE = (
    r"\$\{|\$\(|\$[A-Za-z_][A-Za-z_:]*\d?$|\$[A-Z_][A-Z\d_]*(?:$|\W)|\$\d$|\{\{|#\{|\{[\w.\[\]'\"]*\}?$"
    r"|<[^>]*>$|<[A-Za-z_ -]+$|%\w+%$|%\(|%s(?:$|\W)|\[[A-Za-z_ -]+\]?$"
    r"|(?:~|\.\.?)/|/[a-z]+/|[A-Z]:\\|(?:https?|op|vault|file|arn|env|ssm|secret):"
    r"|(?i:(?:your|insert|replace|change|enter)[-_ ]|.*(?:[-_]here$|\.\.\.$|…$))"
)
_TERM = (
    r"(?:sha|md|aes|rsa|base|utf|argon|pbkdf|[hreps]s|ed|oauth|x|u?int|uuid|v|s|k|p|ec|auth|saml"
    r"|tls|ssl|http|pkcs|chacha|poly|blake|bcrypt|secp|fido|log)-?\d{1,5}(?:id|[bis]|[kr]1)?"
    r"|\d+[-_]?(?:bits?|bytes?|char\w*|digits?|[smhd]|min\w*|hours?|days?|fa|password)|base64url"
)
_PLAIN_TERMS = ("bcrypt", "scrypt", "mtls", "oidc", "pkce", "oauth", "saml", "ldap")
_VOWELS = frozenset("aeiouy")
#: A file, an address, or the next assignment on the line.
_PLACE = (
    r"[\w./@~-]+\.(?:[a-z]{2,4}|[ch]|p12|local|internal)(?::\d+)*$|\w+://|[a-z_.-]+(?:/[a-z_.-]+)*/"
    r"(?:[a-z_.-]+\d*|(?:[A-Z][a-z]{2,})+\d?)(?:/|$)|--?[a-z]+(?:-|$)|[\w.-]+=[^=]"
    r"|0x[0-9a-fA-F]{40}$"
)
#: A ticket, a version, a date, or a name in code.
_NUMBERED = r"[A-Z]{2,}-\d+$|v?\d+\.\d|\d{4}-\d\d-|\d+-[a-z-]+$|[a-z]+(?:_[a-z]+)+\d?$"
_OF_COMMITS = (
    r"(?i)\b(?:commit (?:that|which|for|of|with)|reverted|cherry-pick\w*|git (?:checkout|switch"
    r"|branch|tag|diff|log|show|reset|rebase|merge|revert|bisect)) [^,.;:&|=\n]*\Z"
)


def stands_in(value: str) -> bool:
    """A placeholder, a reference to where the secret is kept, or a word that is no value."""
    return (
        not value.strip("*xX•.#-_?= ")
        or value.startswith(MARK[:-1])
        or f" {value.lower()} " in _ORDINARY
        or re.match(_TEMPLATE, value) is not None
    )


def is_code(value: str) -> bool:
    """An unquoted expression: a call, a subscript, an attribute or a constant's or type's name."""
    if re.fullmatch(r"[A-Z][A-Za-z\d]*[a-z\d](?:Key|Token|Credentials)(?:Types?)?", value):
        return True
    pattern = (
        r"[&*!@]?[A-Za-z_][\w.:?>-]*(?:\]?\(|\[|<[A-Za-z])|[(\[{]"
        r"|[A-Za-z_]+\d?(?:(?:\??\.|::|->)[A-Za-z_]+\d?)+!?$"
        r"|(?:process\.)?env\.|[A-Z]+\d?(?:_[A-Z]+\d?)+$"
    )
    if re.match(pattern, value) is None or re.search(r"[)\]}][A-Za-z\d]", value):
        return False
    return not (is_machine_made(re.split(r"[(\[<]", value, maxsplit=1)[0]) or _is_generated(value))


def _is_generated(value: str) -> bool:
    """A password manager's jumble, whose signs may look like code or an assignment.

    It has both cases, keeps changing between them, digits and signs, and holds no word.
    """
    if not 8 <= len(value) <= 128 or value.islower() or value.isupper() or " " in value:
        return False
    if not value.isascii() or re.search(r"""[A-Za-z][a-z]{4}|[A-Z]{6}|\(\)|["'/.]""", value):
        return False
    runs = re.findall(r"[a-z]+|[A-Z]+|\d+|[\W_]", value)
    return len(runs) >= 0.55 * len(value) and any(sign in value for sign in "!#%&(<=>?@[^{~")


def repeats_name(name: Name, value: str) -> bool:
    """A constant or a label that spells its own name: `SET_PASSWORD = "auth/SET_PASSWORD"`."""
    named, said = (
        re.findall(r"[a-z]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", each).lower())
        for each in (name.text, value.rpartition("/")[2])
    )
    is_sentence = " " in value and value[0].isupper() and not any(map(str.isdigit, value))
    return named == said or (is_sentence and not {*named[-1:]}.isdisjoint(said))


def is_commit(text: str, name: Name, start: int, end: int) -> bool:
    """Whether a value has the form of a commit's hash, in a clause that is about commits."""
    if end - start not in (7, 8, 9, 10, 11, 12, 40) or text[start:end].strip("0123456789abcdef"):
        return False
    # "Auth" is as often a part of the product, so a hash beside it needs no other sign.
    if name.text.lower().endswith("auth") and "=" not in text[name.end : start]:
        return not name.text.startswith(("_", "--"))
    return re.search(_OF_COMMITS, text[max(0, name.start - 80) : name.start]) is not None


def is_term(value: str) -> bool:
    """The name of a protocol or an algorithm, alone or among words: "OAuth2/OIDC"."""
    if len(value) > 64:
        return False
    parts = re.split(r"[-_/+., ]", value)
    terms = [part for part in parts if _is_one_term(part)]
    rest = [part for part in parts if part not in terms]
    if not terms and not _is_one_term(value):
        return False
    return all(part.isalpha() or (part.isdigit() and len(part) < 5) for part in rest) and not (
        is_machine_made(value)
    )


def _is_one_term(word: str) -> bool:
    if word.isalpha():
        return word.lower() in _PLAIN_TERMS
    return len(word) < 16 and re.fullmatch(_TERM, word.lower()) is not None


def is_machine_made(value: str) -> bool:
    """Whether it is a jumble, where a name would be words and numbers."""
    if len(value) < 8 or " " in value or not value.isascii():
        return False
    if len(value) >= 16 and is_hexadecimal(value):
        return True
    if (value.islower() or value.isupper()) and not any(map(str.isdigit, value)):
        return False
    parts = [part for part in re.findall(r"[A-Za-z\d]+", value[:96]) if not _is_one_term(part)]
    runs = re.findall(r"\d+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])", " ".join(parts))
    changes, length = len(runs) - len(parts), sum(map(len, parts))
    if changes and any(len(run) > (8 if run.isdigit() else 20) for run in runs):
        return True
    if changes >= 3 and any(len(run) > 5 and _VOWELS.isdisjoint(run.lower()) for run in runs):
        return True
    worded = sum(len(run) for run in runs if len(run) > 2 and _VOWELS & set(run.lower()))
    return changes >= 3 and (worded < 0.55 * length or changes >= max(4, length / 3))


def is_wordless(value: str) -> bool:
    """Ten or more digits and letters of both cases, among which no long word stands."""
    is_mixed = value.isalnum() and not value.isalpha() and value.lower() != value != value.upper()
    return is_mixed and len(value) >= 10 and not re.search("[a-z]{5}", value)


def is_hexadecimal(value: str) -> bool:
    return not value.lower().strip("0123456789abcdef-")


def looks_random(value: str, shortest: int) -> bool:
    """Whether this reads as a made-up string, not as a word, a number or a technical term."""
    if len(value) < shortest or " " in value or (value.isalpha() and value.islower()):
        return False
    if any(map(str.isdigit, value)):
        is_mixed = any(map(str.isalpha, value)) or (len(value) >= 16 and value.isdigit())
    else:
        is_mixed = any(sign in value[1:-1] for sign in "!@#$%^&*+")
    return not is_term(value) if is_mixed else is_machine_made(value) or _is_generated(value)


def passes_for(name: Name, value: str) -> bool:
    """Whether a value looks like this name's secret, where nothing else says that it is one."""
    if len(value) < (6 if name.is_password else 20 if name.sureness == FAINT else 8):
        return False
    if name.sureness == FAINT and is_hexadecimal(value):
        return False
    if value[1:].isalpha() and value[1:].islower():  # most words, without a pattern
        return False
    if name.is_password:
        is_made_up = looks_random(value.rstrip("!"), 5) and not re.match(_NUMBERED, value)
    else:
        is_made_up = is_machine_made(value) or (name.sureness == SURE and is_wordless(value))
    if not is_made_up or stands_in(value) or is_code(value):
        return False
    return not re.match(_PLACE, value) or (name.is_password and _is_generated(value))


def narrow_part(word: str) -> str:
    """Up to the first character of a script that sets no space after a word."""
    if word.isascii():
        return word
    return word[: next((at for at, char in enumerate(word) if char >= "\u0e00"), len(word))]
