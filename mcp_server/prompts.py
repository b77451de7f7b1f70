"""The prompts, which hosts offer as slash commands."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from core.model import limits


@dataclass(frozen=True)
class Prompt:
    name: str
    description: str
    steps: str
    #: The name and the description of its one argument, which may be left out.
    argument: tuple[str, str] | None = None

    def text(self, arguments: Mapping[str, str]) -> str:
        if self.argument is None:
            return self.steps
        words = limits.within("argument", arguments.get(self.argument[0], ""), limits.TEXT)
        if not words:
            return f"{self.steps}\n\nThe user gave no words with this command."
        return f"{self.steps}\n\n{_WHOLE if len(words.split()) > 1 else _MAY_BE_CUT}\n{words}"


_WHOLE = "The user's words:"
#: Claude Code splits an argument at spaces and sends the first word, but shows the model all.
_MAY_BE_CUT = (
    "The user's words are all that they typed after the command's name, as in <command-args> if "
    "you have that. Some clients pass on only the first word, which was:"
)

PROMPTS = {
    prompt.name: prompt
    for prompt in (
        Prompt(
            "remember",
            "Save a decision, constraint, preference or gotcha to project memory.",
            "Save the user's words to Backstory. If there are none, save what this conversation "
            "has settled and a later session would need.\n"
            "1. Call memory_search on the subject. If a memory covers it, reuse its key or pass "
            "its id as supersedes.\n"
            "2. Call memory_note once for each point: a sentence or two that stands alone and "
            "gives the reason, with a kind, a short key and anchors for the files it is about. "
            "Leave out secrets.\n"
            "3. Tell the user what was saved, with its id.",
            ("text", "What to remember"),
        ),
        Prompt(
            "recall",
            "Look something up in project memory.",
            "Answer the user's words from Backstory.\n"
            "1. Call memory_search with the question, or memory_context if there is none. For a "
            "question about the past, pass as_of.\n"
            "2. Call memory_get where you need a memory's full text or history.\n"
            "3. Answer with the ids you relied on, and say if one is stale, disputed or "
            "unconfirmed. On a MISS, say that memory has nothing on it. On WEAK, check the code.",
            ("query", "What to look up"),
        ),
        Prompt(
            "handoff",
            "Record where the work stands, for the next session or agent.",
            "Write a handoff for someone who has not seen this conversation, with the user's "
            "words in it if there are any.\n"
            "1. Save any decision or gotcha that is not in memory yet, with memory_note.\n"
            "2. Call memory_note with kind handoff. In content, give the goal, what is done, and "
            "what is broken or unverified, naming files and commands. In next, give the very "
            "next step.\n"
            "3. Show the user what you saved.",
            ("text", "Anything to add"),
        ),
        Prompt(
            "review",
            "Go through the memories that await a decision.",
            "Go through what awaits a decision in Backstory, with the user.\n"
            "1. Call memory_review with no arguments.\n"
            "2. Show each item in one line with your recommendation. For a stale one, read the "
            "code it cites first. For a dispute or a possible duplicate, show both sides.\n"
            "3. Let the user decide, then call memory_review with the id, action and reason. If "
            "an action is kept for a person, give the user the backstory command to run.",
        ),
    )
}
