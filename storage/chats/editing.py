"""Changes the text of a message in a file of chats, and leaves every other byte as it is."""

from pathlib import Path

from inner_life.storage.chats.format import Message, parse_with_places, with_text_replaced
from inner_life.storage.files.rewriting import replace_if_unchanged, retry_if_changed
from inner_life.storage.files.workspace import MAX_TEXT_FILE, Workspace
from inner_life.storage.problems import Problem, Refusal


def edit_message(boundary: Workspace, path: Path, message: Message, new_text: str) -> None:
    """Give the message a new text. Its heading stays, so that an import doesn't add the message again."""
    name = boundary.name_of(path)

    def edit() -> None:
        before = boundary.read_bytes(path, MAX_TEXT_FILE)
        text = before.decode(errors="surrogateescape")
        for placed in parse_with_places(text):
            # Text that was typed by hand has no id.
            if placed.message.id == message.id and (message.id or placed.message.text == message.text):
                after = with_text_replaced(text, placed, new_text)
                replace_if_unchanged(path, before, after.encode(errors="surrogateescape"), name=name)
                return
        raise Refusal(Problem("changed_meanwhile", file=name), kind="conflict")

    retry_if_changed(edit)
