import re

import pytest

from dashboard.gate import Gate
from tests.dashboard.filling import note


@pytest.fixture
def requests(stranger, memory):
    """A method and a path for every route there is."""
    id = note(memory, "The vault combination is in the red folder.")
    paths = stranger.app.openapi()["paths"]
    found = [
        (method, path.format(id=id, verb="forget", sort="rule", ticket="t", change="link"))
        for path in paths
        for method in paths[path]
    ]
    assert len(found) > 20
    return [*found, ("get", "/nowhere"), ("options", "/api/memories")]


@pytest.mark.parametrize(
    ("with_token", "headers", "status"),
    [
        (False, {}, 401),
        (False, {"Authorization": "Bearer wrong"}, 401),
        (True, {"Origin": "http://other.test"}, 403),
        (True, {"Origin": "http://127.0.0.1:7421"}, 403),
        (True, {"Origin": "null"}, 403),
        (True, {"Host": "other.test"}, 403),
        (True, {"Host": "other.test:7420", "Origin": "http://other.test:7420"}, 403),
        (True, {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"}, 403),
    ],
)
def test_every_route_refuses_and_tells_nothing(
    stranger, gate, memory, requests, with_token, headers, status
):
    token = {"token": gate.token} if with_token else {}
    for method, path in requests:
        answer = stranger.request(method, path, params=token, headers=headers)
        assert answer.status_code == status, path
        assert not any(name.startswith(("access-control", "set-cookie")) for name in answer.headers)
        assert not re.search("vault|shop", answer.text)
    assert len(memory.entries()) == 1


def test_a_page_that_is_asked_for_with_the_token_passes_it_on_nowhere(stranger, gate):
    answer = stranger.get(f"/timeline?as_of=2021-06-01&token={gate.token}")
    assert "Back to today" in answer.text
    assert gate.token not in answer.text and "set-cookie" not in answer.headers
    assert stranger.get("/api/stats").status_code == 401


def test_what_needs_no_token_tells_nothing_and_changes_nothing(stranger, memory, requests):
    files = ("/static/app.js", "/static/nowhere", "/static/", "/static/%2e%2e/memories")
    for method, path in (*requests, *((how, file) for how in ("get", "post") for file in files)):
        answer = stranger.request(method, path, headers={"Accept": "text/html"})
        assert not re.search("vault|shop", answer.text), path
        assert answer.status_code == 401 or not path.startswith("/api/")
    assert len(memory.entries()) == 1


def test_a_script_can_give_the_token_in_the_address_of_an_api_call(stranger, gate):
    answer = stranger.get(f"/api/stats?token={gate.token}", follow_redirects=False)
    assert answer.json()["records"] == 0


@pytest.mark.parametrize("token", [Gate(7420).token, "", "é☃"], ids=["earlier", "empty", "odd"])
def test_another_token_gets_a_page_that_says_which_link_to_open(stranger, token):
    answer = stranger.get("/", params={"token": token})
    assert answer.status_code == 401
    assert "backstory dashboard" in answer.text


def test_a_link_from_another_site_can_be_followed_but_its_form_cannot_be_sent(client, memory):
    id = note(memory, "Keep this.")
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert client.get(f"/memories/{id}", headers=headers).status_code == 200
    assert client.post(f"/api/memories/{id}/forget", headers=headers).status_code == 403


def test_localhost_is_another_name_for_the_same_address(client):
    headers = {"Host": "localhost:7420", "Origin": "http://localhost:7420"}
    assert client.get("/api/stats", headers=headers).status_code == 200


@pytest.mark.parametrize("path", ["/", "/api/stats", "/static/app.js", "/nowhere"])
def test_every_answer_has_a_policy_that_allows_only_our_own_files(client, path):
    headers = client.get(path).headers
    policy = headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert not re.search(r"unsafe|\*|http", policy)
    assert headers["x-content-type-options"] == "nosniff"


def test_memory_is_kept_out_of_the_browsers_cache(client):
    assert client.get("/memories").headers["cache-control"] == "no-store"
