"""The ways in which real servers differ from the API that they imitate."""

import json
import shutil
import ssl
import subprocess
import time
from email.utils import formatdate

import pytest

from core.health import configuring
from core.learn.reflection import running
from tests.core.learn.reflection.steps import IMPLIED, LESSON, proposed

ANSWER = json.dumps({"lessons": [LESSON]})


def chat(content):
    usage = {"prompt_tokens": 700, "completion_tokens": 30}
    return 200, {}, {"choices": [{"message": {"content": content}}], "usage": usage}


def error(status, message, **headers):
    return (
        status,
        {k.replace("_", "-"): v for k, v in headers.items()},
        {"error": {"message": message}},
    )


@pytest.mark.parametrize(
    "content",
    [
        [{"type": "thinking", "thinking": [{"text": "{"}]}, {"type": "text", "text": ANSWER}],
        [{"type": "reasoning", "text": "{"}, {"text": ANSWER[:9]}, ANSWER[9:]],
        f'<think>As {{"lessons": [...]}}.</think>{ANSWER}',
        {"lessons": [LESSON]},
    ],
)
def test_content_is_read_in_any_shape_and_its_tokens_are_counted(
    talk, memory, model, backstory, content
):
    talk(IMPLIED)
    model.script = lambda body: chat(content)
    running.run(memory.ws)
    assert LESSON["text"] in proposed(memory)
    assert "700 tokens in and 30 out" in backstory("status")


@pytest.mark.parametrize(
    ("status", "message"),
    [(400, "This type is unavailable now"), (422, "Extra input"), (500, "No json_schema here")],
)
def test_a_server_that_takes_no_schema_or_system_message_is_asked_plainly(
    talk, memory, model, status, message
):
    talk(IMPLIED)
    model.script = lambda body: (
        error(status, message)
        if "response_format" in body or body["messages"][1:]
        else chat(ANSWER)
    )
    assert running.run(memory.ws).answered == 1


@pytest.mark.parametrize(
    ("status", "headers", "is_answered"),
    [
        (429, {"Retry_After": "0"}, True),
        (503, {"Retry_After": formatdate(time.time() - 5, usegmt=True)}, True),
        (429, {"retry_after_ms": "10", "Retry_After": "3600"}, True),
        (429, {"Retry_After": "3600"}, False),
        (429, {"Retry_After": "nan"}, False),
        (429, {"Retry_After": "soon"}, False),
    ],
)
def test_a_wait_that_fits_the_time_is_made(talk, memory, model, status, headers, is_answered):
    talk(IMPLIED)
    model.script = lambda _: chat(ANSWER) if model.asked[1:] else error(status, "Busy", **headers)
    assert running.run(memory.ws).answered == is_answered


def test_a_server_that_is_always_busy_is_given_up_on(talk, memory, model):
    talk(IMPLIED)
    model.script = lambda _: error(429, "Busy", Retry_After="0")
    assert "rate limit" in running.run(memory.ws).problems[0]
    assert len(model.asked) == 4


@pytest.mark.parametrize(("status", "runs"), [(400, 1), (413, 1), (500, 2), (200, 2)])
def test_a_request_that_always_fails_does_not_hold_up_the_rest(talk, memory, model, status, runs):
    talk(IMPLIED)
    talk("No, not like that. Never touch the mailer.", session="s2")
    model.script = lambda body: (
        error(status, "Filtered")
        if "mailer" in body["messages"][-1]["content"].partition("Conversation:")[2]
        else chat(ANSWER)
    )
    outcomes = [running.run(memory.ws) for _ in range(runs)]
    assert "Filtered" in outcomes[0].problems[0]
    assert (outcomes[-1].answered, outcomes[-1].waiting) == (1, 1)


@pytest.mark.skipif(not shutil.which("openssl"), reason="it makes the certificate")
def test_a_private_authority_is_trusted_once_it_is_named(
    talk, memory, model, tmp_path, monkeypatch
):
    key, authority = tmp_path / "key.pem", tmp_path / "authority.pem"
    make = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=mock -addext"
    files = ["-keyout", key, "-out", authority]
    subprocess.run(
        [*make.split(), "subjectAltName=IP:127.0.0.1", *files], check=True, capture_output=True
    )
    model.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    model.tls.load_cert_chain(authority, key)
    talk(IMPLIED)
    configuring.configure(memory.ws, "reflect_with", model.url.replace("http", "https"), "user")
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    assert "certificate of 127.0.0.1 was not accepted" in running.run(memory.ws).problems[0]
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    assert running.run(memory.ws).answered == 1


def test_ollama_gets_a_window_that_holds_the_request_and_may_not_cut_it(talk, memory, model):
    words = "請求書の合計金額が明細の合計と一致しない。端数処理の順序を確認してください。" * 70
    talk(*(text for number in range(8) for text in (f"{number} {words}", "Done.")))
    configuring.configure(memory.ws, "reflect_with", "ollama", "user")
    running.run(memory.ws)
    assert model.asked
    for asked in model.asked:
        characters = sum(len(each["content"]) for each in asked["messages"])
        assert characters + asked["options"]["num_predict"] < asked["options"]["num_ctx"]
        assert asked["truncate"] is False
