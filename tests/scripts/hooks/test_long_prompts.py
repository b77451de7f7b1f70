"""Capturing a long prompt waits until after the answer, which nobody must be able to tell."""

import json

from core.model import dates, times
from core.recall.moments import INVITATIONS

RULE = "From now on, never use floats for money."
LONG = " ".join(f"Step {number} of the invoice export reads a batch." for number in range(20))


def test_its_rule_is_announced_at_once_and_known_to_the_next_reader(backstory, memory):
    memory.ws.create_store()
    payload = json.dumps({"session_id": "s1", "prompt": f"{LONG} {RULE}"})
    line = json.loads(backstory("hook", "prompt", stdin=payload))["systemMessage"]
    answered = times.now()
    backstory.hook("file-touch", tool_input={"file_path": "cart.py"})
    assert RULE in backstory.hook("prompt", "s2", prompt="May I use floats for money?")
    (rule,) = (each for each in backstory.json("review")["results"] if each["text"] == RULE)
    assert rule["id"][:8] in line and rule["provenance"]["session"] == "s1"
    assert dates.parse(rule["valid_from"]) <= answered + times.SECOND


def test_long_and_short_prompts_and_replies_keep_their_order(backstory, memory):
    memory.ws.create_store()
    said = [f"{LONG} First.", f"{LONG} Second.", "Now print the invoices.", "Printed the invoices."]
    for text in said[:3]:
        backstory.hook("prompt", prompt=text)
    backstory.hook("stop", last_assistant_message=said[3])
    episodes = backstory.json("list", "--kind", "episode")["results"]
    assert [each["text"] for each in reversed(episodes)] == said


def test_each_correction_brings_the_invitation_and_its_rule_is_kept(backstory, memory):
    memory.ws.create_store()
    said = ["No, we use pnpm here, not npm.", "No, we always deploy from main."]
    given = [backstory.hook("prompt", prompt=f"{text} {LONG}") for text in said]
    assert [INVITATIONS["correction"] in (text or "") for text in given] == [True, True]
    assert set(said) <= {each["text"] for each in backstory.json("review")["results"]}
