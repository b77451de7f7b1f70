"""A loopback server that answers /api/embed as Ollama documents it, and fails as it does."""

import json
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

#: Words that this "model" knows to mean the same.
SYNONYMS = {"automobile": "car", "parked": "garage", "physician": "doctor"}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class OllamaStub:
    def __init__(self):
        self.models = {"nomic-embed-text": 64}  #: the width of each one's vectors
        self.longest = None  #: refuse longer inputs, whatever `truncate` says
        self.weights = ""  #: change it, and the same names give other vectors
        self.fails_on = {}  #: the error for a request in which any text holds these words
        self.hang = False
        self.reply = None  #: (status, body) to send instead
        self.on_request = lambda _body: None
        self.requests = []
        self._closing = threading.Event()
        stub = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                stub.requests.append(body)
                stub.on_request(body)
                if stub.hang:
                    stub._closing.wait()
                    return
                status, reply = stub.reply or stub._answer(self.path, body)
                content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
                self.send_response(status)
                self.send_header("Content-Length", str(len(content)))
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_arguments):
                pass

        self._server = _Server(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def texts(self):
        return [text for request in self.requests for text in request["input"]]

    def _answer(self, path, body):
        model = body["model"]
        if path != "/api/embed":
            return 404, b"404 page not found"
        if model not in self.models:
            return 404, {"error": f'model "{model}" not found, try pulling it first'}
        if self.longest and max(map(len, body["input"])) > self.longest:
            return 400, {"error": "the input length exceeds the context length"}
        for words, error in self.fails_on.items():
            if any(words in text for text in body["input"]):
                return 500, {"error": error}
        return 200, {"model": model, "embeddings": [self._vector(model, t) for t in body["input"]]}

    def _vector(self, model, text):
        vector = [0.0] * self.models[model]
        for word in text.partition(": ")[2].split() if "nomic" in model else text.split():
            word = word.lower().strip(".,?")
            if len(word) > 2 and word != "the":
                meaning = f"{self.weights}{model}{SYNONYMS.get(word, word)}"
                vector[zlib.crc32(meaning.encode()) % len(vector)] += 1
        return vector
