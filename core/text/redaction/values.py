"""Whether the value beside a telling name is a secret, or only stands for one."""

from __future__ import annotations

import re

MARK = "[REDACTED]"

_ORDINARY = (
    " none null nil undefined true false yes no on off str string int bool bytes text any optional"
    " required unset empty hidden masked redacted password token value todo tbd n/a env"
    " hashed encrypted missing invalid expired rotated unchanged same prompt include omit inherit"
    " secretstr varchar pw pwd pass example placeholder dummy changeme bearer basic disabled"
    " enabled unknown wrong incorrect stdin "
)
_TEMPLATE = (
    r"\$\{|\$\(|\$[A-Za-z_][A-Za-z_:]*\d?$|\$[A-Z_][A-Z\d_]*(?:$|\W)|\$\d$|\{\{|#\{|\{[\w.\[\]'\"]*\}?$"
    r"|<[^>]*>$|<[A-Za-z_ -]+$|%\w+%$|%\(|%s$|\[[A-Za-z_ -]+\]?$"
    r"|(?:~|\.\.?)/|/[a-z]+/|[A-Z]:\\|(?:https?|op|vault|file|arn|env|ssm|secret):"
    r"|(?i:(?:your|insert|replace|change|enter)[-_ ]|.*(?:[-_]here$|\.\.\.$|…$))"
)
_TERM = (
    r"(?i)(?:sha|md|aes|rsa|base|utf|argon|pbkdf|[hre]s|ed|oauth|x|u?int|uuid|v|s|k|ec|auth)"
    r"-?\d{1,5}(?:id|[is])?(?:[-_][a-z]+)*$|\d+[-_]?(?:bits?|bytes?|char\w*|digits?|[smhd]|min\w*)$"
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
    """An unquoted expression: a call, a subscript, an attribute or a constant's name."""
    pattern = (
        r"[&*!@]?[A-Za-z_][\w.:?>-]*(?:\]?\(|\[|<[A-Za-z])|[(\[{]"
        r"|[A-Za-z_]+\d?(?:(?:\??\.|::|->)[A-Za-z_]+\d?)+!?$"
        r"|(?:process\.)?env\.|[A-Z]+\d?(?:_[A-Z]+\d?)+$"
    )
    return re.match(pattern, value) is not None


def looks_random(value: str, shortest: int) -> bool:
    """Whether this reads as a made-up string, not as a word, a number or a technical term."""
    if len(value) < shortest or " " in value or not value.isascii():
        return False
    if any(map(str.isdigit, value)):
        mixed = any(map(str.isalpha, value)) and not re.match(_TERM, value)
        return mixed or (len(value) >= 16 and value.isdigit())
    if any(sign in value[1:-1] for sign in "!@#$%^&*+"):
        return True
    capitals = sum(map(str.isupper, value))
    return len(value) >= 16 and len(value) / 4 < capitals < len(value) * 3 / 4
