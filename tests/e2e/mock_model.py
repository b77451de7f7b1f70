"""A scripted model that speaks the Anthropic, OpenAI Responses and Gemini wire formats."""

import json
import threading
import time
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Each run has a network namespace to itself, so the port is always free.
PORT = 18080
URL = f"http://127.0.0.1:{PORT}"


@dataclass
class Reply:
    """One answer from the model: text, or a call of `tool`."""

    text: str = ""
    tool: str | None = None
    #: Text, for a tool that takes no JSON.
    arguments: dict | str = field(default_factory=dict)
    #: The arguments of more calls of that tool in the same answer. For Claude Code only.
    parallel: list[dict] = field(default_factory=list)
    #: Codex groups an MCP server's tools under one name.
    namespace: str | None = None
    #: How full to say the context is. A large figure makes the client compact it.
    tokens: int = 1000
    #: It also answers a request that offers no tools.
    toolless: bool = False
    #: It is kept for the first request without tools that holds this text, as a mod's are.
    when: str | None = None
    #: Seconds for which it is held back.
    delay: float = 0


class MockModel(ThreadingHTTPServer):
    def __init__(self, replies):
        super().__init__(("127.0.0.1", PORT), _Handler)
        replies = list(replies)
        self.replies = [reply for reply in replies if reply.when is None]
        self.side_replies = [reply for reply in replies if reply.when is not None]
        self.requests, self.side_requests = [], []
        self._lock = threading.Lock()

    def answer(self, request):
        with self._lock:
            reply = self._reply(request)
        time.sleep(reply.delay)
        return reply

    def _reply(self, request):
        # A request that offers no tools is a side job, such as naming the session.
        if any(_offered(request)) or any(reply.toolless for reply in self.replies[:1]):
            self.requests.append(request)
            return self.replies.pop(0) if self.replies else Reply("OK.")
        self.side_requests.append(request)
        text = json.dumps(request, ensure_ascii=False)
        fitting = (n for n, reply in enumerate(self.side_replies) if reply.when in text)
        return Reply("OK.") if (n := next(fitting, None)) is None else self.side_replies.pop(n)


def _offered(request):
    return (tool.get("functionDeclarations", True) for tool in request.get("tools") or ())


def _anthropic_blocks(reply):
    """Each as it begins, what is then added, and as a whole."""
    if not reply.tool:
        block = {"type": "text", "text": ""}
        yield block, {"type": "text_delta", "text": reply.text}, block | {"text": reply.text}
        return
    for arguments in (reply.arguments, *reply.parallel):
        call = f"toolu_{uuid.uuid4().hex[:24]}"
        block = {"type": "tool_use", "id": call, "name": reply.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        yield block, delta, block | {"input": arguments}


def _anthropic(reply, request):
    blocks = list(_anthropic_blocks(reply))
    stop = {"stop_reason": "tool_use" if reply.tool else "end_turn", "stop_sequence": None}
    message = {
        "id": f"msg_{uuid.uuid4().hex[:24]}",
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [],
        "usage": {"input_tokens": reply.tokens, "output_tokens": 20},
    }
    if not request.get("stream"):
        return message | stop | {"content": [whole for _, _, whole in blocks]}
    return [
        {"type": "message_start", "message": message},
        *(
            event
            for index, (block, delta, _) in enumerate(blocks)
            for event in (
                {"type": "content_block_start", "index": index, "content_block": block},
                {"type": "content_block_delta", "index": index, "delta": delta},
                {"type": "content_block_stop", "index": index},
            )
        ),
        {"type": "message_delta", "delta": stop, "usage": message["usage"]},
        {"type": "message_stop"},
    ]


def _responses(reply, request):
    name = uuid.uuid4().hex[:24]
    if isinstance(reply.arguments, str):
        item = {"type": "custom_tool_call", "call_id": f"call_{name}", "name": reply.tool}
        item["input"] = reply.arguments
    elif reply.tool:
        item = {
            "type": "function_call",
            "call_id": f"call_{name}",
            "name": reply.tool,
            "namespace": reply.namespace,
            "arguments": json.dumps(reply.arguments),
        }
    else:
        content = [{"type": "output_text", "text": reply.text}]
        item = {"type": "message", "id": f"msg_{name}", "role": "assistant", "content": content}
    usage = {"input_tokens": reply.tokens, "output_tokens": 20, "total_tokens": reply.tokens + 20}
    return [
        {"type": "response.created", "response": {"id": f"resp_{name}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{name}", "usage": usage}},
    ]


def _gemini(reply, request):
    call = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
    content = {"role": "model", "parts": [call if reply.tool else {"text": reply.text}]}
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 20, "totalTokenCount": 1020}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}]


_FORMATS = {"/messages": _anthropic, "/responses": _responses, ":streamGenerateContent": _gemini}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        route = self.path.partition("?")[0]
        encode = next((f for ending, f in _FORMATS.items() if route.endswith(ending)), None)
        if encode is None:
            self.send_error(404)
            return
        request = json.loads(body)
        result = encode(self.server.answer(request), request)
        if isinstance(result, list):
            self._send("text/event-stream", "".join(map(_frame, result)))
        else:
            self._send("application/json", json.dumps(result))

    def _send(self, content_type, text):
        self.send_response(200)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode("ascii"))

    def log_message(self, format, *args):
        """Standard error is kept for real failures."""


def _frame(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
