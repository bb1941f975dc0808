"""Who may see and do what. Every part of the briefing, operation, tool and resource names one right of this table."""

from typing import Literal, get_args

from inner_life.storage.persona.sections import Section

Role = Literal[
    "main",  # The character, talking with its owner.
    "shared",  # A sub-agent that works for the character.
    "guest",  # The character, talking with anyone else or in a group.
    "narrator",  # Whoever writes the character's days, apart from any conversation.
    "owner",  # The person, at the terminal or on the pages.
]
ROLES: tuple[Role, ...] = get_args(Role)
Right = Literal[
    "see character",  # SOUL.md, IDENTITY.md, the lore and the time.
    "see persona",  # The other persona files, which speak of the user and of work.
    "see events",
    "see reactions",  # With the intentions that came of them.
    "see problems",  # They name files.
    "see memory",  # Notes, reflections and conversations.
    "see diary",
    "do chores",  # Be asked to narrate the missing days.
    "react",
    "narrate",
    "write memory",
    "write diary",
    "be kept",  # Have what is said stored as a conversation.
    "erase",  # Blank a text in every file.
    "edit",  # Rewrite the persona's files and the settings.
]

ROLES_BY_RIGHT: dict[Right, set[Role]] = {
    "see character": {"main", "owner", "shared", "narrator", "guest"},
    "see events":    {"main", "owner", "shared", "narrator", "guest"},
    "see reactions": {"main", "owner", "shared", "narrator"},
    "see problems":  {"main", "owner", "shared", "narrator"},
    "narrate":       {"main", "owner", "shared", "narrator"},
    "see persona":   {"main", "owner", "shared"},
    "do chores":     {"main", "shared"},
    "react":         {"main", "shared"},
    "see memory":    {"main", "owner"},
    "write memory":  {"main", "owner"},
    "see diary":     {"main", "owner"},
    "write diary":   {"main"},
    "be kept":       {"main"},
    "erase":         {"owner"},
    "edit":          {"owner"},
}  # fmt: skip

# The audiences that a connection can have, from the one that sees least.
_AUDIENCES: tuple[Role, ...] = ("guest", "shared", "main")


def may(role: Role, right: Right) -> bool:
    return role in ROLES_BY_RIGHT[right]


def narrowest(*audiences: Role) -> Role:
    """Return the audience that sees least. What a host says of a caller can narrow a setting, and never widen it."""
    return min(audiences, key=_AUDIENCES.index)


def right_to_see(section: Section) -> Right:
    if section.private:
        return "see memory"
    return "see character" if section.key in ("soul", "identity") else "see persona"
