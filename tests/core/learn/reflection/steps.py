import json

from core.health.review import pending
from core.learn.reflection import answers, requests
from core.recall import changes
from core.recall.page import Request

IMPLIED = "That is the third time I have had to take your debug prints out."
LESSON = {
    "text": "Remove debug prints before finishing a change.",
    "kind": "preference",
    "quote": "third time I have had to take your debug prints out",
}


def lesson(text, quote, kind="constraint", **more):
    return {"text": text, "kind": kind, "quote": quote, **more}


def answer(memory, *lessons, id=None, **verdicts):
    """Applies them to a request, by default that of the latest session."""
    id = id or requests.waiting(memory.ws)[0]["id"]
    return answers.apply(memory.ws, json.dumps({"id": id, "lessons": lessons, **verdicts}))


def sent(memory):
    return "\n".join(request["prompt"] for request in requests.waiting(memory.ws))


def digest(memory):
    return changes.digest_for(memory.ws, Request(work=False)).text


def proposed(memory):
    return [entry.record.text for entry in pending(memory.ws).proposals]
