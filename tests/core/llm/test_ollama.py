import pytest

from core.llm.ollama import OllamaError, address


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        (None, ("http", "127.0.0.1", 11434, "")),
        (" ", ("http", "127.0.0.1", 11434, "")),
        (":9000", ("http", "127.0.0.1", 9000, "")),
        ("0.0.0.0", ("http", "127.0.0.1", 11434, "")),
        ('"box.test:9000"', ("http", "box.test", 9000, "")),
        ("http://box.test", ("http", "box.test", 80, "")),
        ("https://box.test/ollama/", ("https", "box.test", 443, "/ollama")),
        ("[::1]:9000", ("http", "::1", 9000, "")),
        ("::1", ("http", "::1", 11434, "")),
    ],
)
def test_ollama_host_is_read_as_its_own_clients_read_it(setting, expected):
    assert address(setting) == expected


@pytest.mark.parametrize("setting", ["box:port", "box:70000", "box:0000800", "ftp://box"])
def test_what_is_no_address_is_refused_by_name(setting):
    with pytest.raises(OllamaError, match="OLLAMA_HOST"):
        address(setting)
