"""The prompts, through the SDK's own client."""

import anyio
import mcp
import pytest

from mcp_server.server import Server


def test_prompts_need_no_argument_and_keep_every_word_that_they_get(project):
    async def use():
        async with mcp.Client(Server(str(project))) as client:
            listed = (await client.list_prompts()).prompts
            assert [each.name for each in listed] == ["remember", "recall", "handoff", "review"]
            for prompt in listed:
                assert "memory_" in await text(client, prompt.name)
                assert not any(argument.required for argument in prompt.arguments)
            words = "prices are {cents}, not $1"
            assert (await text(client, "remember", text=words)).endswith(f"words:\n{words}")
            assert "only the first word" in await text(client, "recall", query="why")
            with pytest.raises(mcp.MCPError, match="remember, recall"):
                await client.get_prompt("forget")

    async def text(client, name, **arguments):
        [message] = (await client.get_prompt(name, arguments)).messages
        return message.content.text

    anyio.run(use)
