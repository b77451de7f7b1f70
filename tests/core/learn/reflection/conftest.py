import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from core.learn.capture import Capture
from core.model.records import Actor, Origin


@pytest.fixture
def talk(open_memory, project, clock):
    """Plays a session through capture: a prompt, a reply, a prompt and so on."""

    def play(*turns, session="s1", host="claude", ends=True):
        hook = open_memory(project, Actor(Origin.HOOK, host, session), clock=clock)
        for number, text in enumerate(turns):
            Capture(hook.ws).turn(None, text) if number % 2 else Capture(hook.ws).prompt(text)
        if ends:
            Capture(hook.ws).end()
        return hook

    return play


class _Model(BaseHTTPRequestHandler):
    """Speaks as Ollama and as an OpenAI-compatible endpoint."""

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.asked.append({**body, "path": self.path, "key": self.headers["Authorization"]})
        server.called.set()
        if not server.may_answer.wait(20) or server.is_closing:
            return
        says = server.says if isinstance(server.says, str) else json.dumps(server.says)
        message = {"message": {"content": says}}
        error = {"message": f"no, {self.headers['Authorization']}"}
        usual = (server.status, {}, {**message, "choices": [message], "error": error})
        status, headers, reply = server.script(body) if server.script else usual
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content := json.dumps(reply).encode())))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    #: Gives the status, the headers and the JSON for a request, in place of the usual ones.
    script = None
    tls = None

    def get_request(self):
        connection, address = super().get_request()
        return self.tls.wrap_socket(connection, True) if self.tls else connection, address


@pytest.fixture
def model(monkeypatch, home):
    """A loopback model, which the user's settings name."""
    with _Server(("127.0.0.1", 0), _Model) as server:
        server.asked, server.status, server.says = [], 200, {"lessons": []}
        server.called, server.may_answer = threading.Event(), threading.Event()
        server.is_closing = False
        server.may_answer.set()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
        home.mkdir(mode=0o700, exist_ok=True)
        settings = f'reflect_with = "{server.url}"\nreflect_model = "tiny"\n'
        (home / "config.toml").write_text(settings, encoding="utf-8")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.is_closing = True
        server.may_answer.set()
        server.shutdown()
