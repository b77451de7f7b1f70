import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.text.english import KEPT_APART
from core.text.stemming import stem
from core.text.terms import MAX_TERM_LENGTH, joined_stem, terms, words


def finds(query: str, text: str) -> bool:
    held = set(terms(text))
    return all(
        word.term in held or (word.parts and held.issuperset(word.parts)) for word in words(query)
    )


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("deploying", "the deployment"),
        ("retries", "retry twice"),
        ("chose", "we choose"),
        ("normalisation", "normalize it"),
        ("db config", "database configuration"),
        ("postgres", "PostgreSQL"),
        ("getUserId", "get_user_id"),
        ("get_user_id", "getUserID()"),
        ("user id", "getUserId"),
        ("userId", "the user's id"),
        ("getuserid", "getUserId"),
        ("http header", "parseHTTPHeader"),
        ("url", "all URLs"),
        ("oauth", "OAuth2"),
        ("utf8", "UTF-8"),
        ("precommit", "pre-commit"),
        ("terms.py", "core/search/terms.py"),
        ("core/search", r"core\search\terms.py"),
        ("3.11", "Python v3.11.7."),
        ("2.17.1", "log4j-2.17.1"),
        ("cafe", "Café"),
        ("café", "cafe\N{COMBINING ACUTE ACCENT}"),
        ("strasse", "Straße"),
        ("lodz", "Łódź"),
        ("ДАННЫЕ", "данные"),
        ("redis", "ｒｅｄｉｓ"),
        ("数据库", "我们的数据库是"),
        ("猫", "黒猫です"),
        ("redis", "缓存用Redis实现"),
        ("데이터베이스", "데이터베이스는"),
        ("ฐานข้อมูล", "ใช้ฐานข้อมูลใหม่"),
        ("हिन्दी", "यह हिन्दी है"),
        ("c++", "written in C++17"),
    ],
)
def test_one_spelling_finds_another(query, text):
    assert words(query)
    assert finds(query, text)


@pytest.mark.parametrize(
    ("query", "text"),
    [("c#", "C++"), ("3.11", "3.12 and 11"), ("general", "generate"), ("9", "a3f9c2d1e8b7")],
)
def test_different_words_stay_apart(query, text):
    assert not finds(query, text)


def test_words_that_name_no_topic_are_marked():
    assert [word.term for word in words("Why don't we use it?") if not word.stop] == ["use"]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("caresses", "caress"), ("ties", "tie"), ("cries", "cri"), ("gas", "gas"),
        ("agreed", "agre"), ("hopping", "hop"), ("hoping", "hope"), ("added", "add"),
        ("relational", "relat"), ("hopefulness", "hope"), ("electrical", "electr"),
        ("adoption", "adopt"), ("controlling", "control"), ("saying", "say"),
    ],
)  # fmt: skip
def test_stems_follow_porter2(word, expected):
    assert stem(word) == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(st.characters(exclude_categories=())) | st.text("aAsyv1._-+#'\" 猫é\0"))
def test_any_text_folds_to_terms_that_can_be_quoted_and_finds_itself(text):
    for term in terms(text):
        assert 0 < len(term) <= MAX_TERM_LENGTH
        assert all(char.isalnum() or char == "." or not char.isascii() for char in term)
        assert term.split() == [term]
    assert finds(text, text)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("paste", "past"), ("pasted", "past"), ("customers", "custom"), ("container", "contains"),
        ("important", "import"), ("locale", "local"), ("prod", "product"), ("engineer", "engine"),
        ("authorised", "author"), ("responsible", "response"), ("experiment", "experience"),
        ("conversation", "conversion"), ("severity", "several"), ("iOS", "IO"), ("quit", "quite"),
    ],
)  # fmt: skip
def test_words_of_different_meaning_do_not_share_a_stem(one, other):
    assert terms(one)[0] != terms(other)[0]


def test_a_word_that_is_kept_apart_keeps_its_forms_and_names_the_stem_they_had():
    for form, word in KEPT_APART.items():
        assert terms(form) == [word]
        assert joined_stem(word) == stem(re.sub("is(?=ation|e|ing)", "iz", form)) != word
