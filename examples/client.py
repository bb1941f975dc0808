"""Takes a character through a day over MCP: wake, narrate, react, write, recall. A model would choose the words.

It writes to the character, so try it on a new one:

    inner-life init scratch
    python client.py scratch
"""

import sys
from typing import Any

import anyio
from mcp import Client, StdioServerParameters


async def live_a_day(server: StdioServerParameters) -> None:
    async with Client(server) as client:

        async def call(tool: str, **arguments: Any) -> Any:
            result = await client.call_tool(tool, arguments)
            if result.is_error:
                raise RuntimeError(f"{tool}: {result.content}")
            return result.structured_content

        show("1. Wake (wake_up)", (await call("wake_up"))["text"])

        brief = await call("world_brief")
        event = {
            "time": brief["now"],
            "title": "Baking paper, with conditions",
            "description": "Odile hands over two rolls for the lanterns. One lantern is to be shaped like a loaf.",
            "actors": ["Odile"],
            "follows": next((intention["eventId"] for intention in brief["openIntentions"]), None),
        }
        (event_id,) = (await call("world_write_day", events=[event]))["ids"]
        show(
            "2. Narrate (world_brief, world_write_day)",
            f"The dice: luck is {brief['dice']['luck']}, and the weather is {brief['dice']['weather']}.",
            f"{event['title']}. {event['description']}",
            f"Open intentions: {len(brief['openIntentions'])} before, "
            f"{len((await call('world_brief'))['openIntentions'])} now.",
        )

        reaction = {"feeling": "relieved", "action": "Work out how to fold a loaf"}
        reacted = await call("life_react", eventId=event_id, **reaction)
        show("3. React (life_react)", f"{reacted['eventTitle']}: {reaction['feeling']}. {reaction['action']}.")

        words = "Thirty-eight lanterns to go. I complained all day, and I don't want it to be over."
        await call("inner_write", text=words, kind="joy", mood="content", tags=["festival"])
        entry = (await call("inner_read"))["entries"][-1]
        show("4. Write (inner_write, inner_read)", f"{entry['at']} · {entry['kind']} · {entry['mood']}", entry["text"])

        question = "Who taught me to fold lanterns?"
        hits = (await call("recall", query=question))["hits"]
        show("5. Recall (recall)", question, *(f"- {hit['source']}, {hit['age']}: {hit['snippet']}" for hit in hits))


def show(title: str, *paragraphs: str) -> None:
    print(f"\n{title}\n{'─' * len(title)}", *paragraphs, sep="\n")


if __name__ == "__main__":
    anyio.run(live_a_day, StdioServerParameters(command="inner-life", args=["serve", "--workspace", sys.argv[1]]))
