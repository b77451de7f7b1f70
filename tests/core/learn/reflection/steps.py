import json

from core.memory.context import Request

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
    id = id or memory.reflection.requests()[0]["id"]
    return memory.reflection.apply(json.dumps({"id": id, "lessons": lessons, **verdicts}))


def sent(memory):
    return "\n".join(request["prompt"] for request in memory.reflection.requests())


def digest(memory):
    return memory.context.digest(Request(work=False)).text


def proposed(memory):
    return [entry.record.text for entry in memory.review().proposals]
