"""An event in words, whole or shortened. Pure."""

from collections.abc import Callable

from inner_life.server.briefing.budget import Claim, cut_middle, share_out
from inner_life.server.briefing.quoting import as_text
from inner_life.server.language import labelled, listed, tr
from inner_life.server.language.dates import age
from inner_life.storage.clock import Clock
from inner_life.storage.life.events import Event
from inner_life.storage.text import byte_size, first_bytes, one_line

_LONG_ID = 100
_NOTE_BYTES = 100


def in_the_window(_: int) -> str:
    return tr("the resource life://window has it all")


def event_item(event: Event, clock: Clock) -> str:
    local = clock.local(event.time)
    when = age(local.date(), clock.today()).capitalize()
    facts = {tr("With"): listed(event.actors), tr("Place"): event.location, tr("Impact"): event.impact}
    reaction = {
        tr("Your feeling"): event.react.get("feeling"),
        tr("Your thought"): event.react.get("thought"),
        tr("You did") if event.is_done else tr("Your action"): event.react.get("action"),
    }
    rows = [" · ".join(labelled(label, text) for label, text in group.items() if text) for group in (facts, reaction)]
    details = [as_text(one_line(line)) for line in (event.description, *rows) if line]
    moment = tr("{age}, {time:%Y-%m-%d %H:%M}", age=when, time=local)
    return "\n  ".join(["- " + labelled(moment, f"**{event.title}** [{event.id}]"), *details])


def shortened(event: Event, most: int, how_to_read: Callable[[int], str] = in_the_window) -> Event:
    """Return the event with about `most` bytes of text, taken from its longest fields."""
    plain = {name: getattr(event, name) for name in ("id", "title", "description", "type", "location", "impact")}
    texts = {**plain, "actors": ", ".join(event.actors), "follows": ", ".join(event.follows), **event.react}
    claims = {name: Claim(byte_size(text)) for name, text in texts.items()}
    if sum(claim.need for claim in claims.values()) <= most:
        return event
    shares = share_out(most, claims)
    shares["id"] = max(shares["id"], _LONG_ID)  # It is needed whole, to react.
    cut = {name: _within(text, shares[name], how_to_read) for name, text in texts.items()}
    return event._replace(
        **{name: cut[name] for name in plain},  # type: ignore[arg-type]
        actors=event.actors if cut["actors"] == texts["actors"] else (cut["actors"],),
        follows=event.follows if cut["follows"] == texts["follows"] else (cut["follows"],),
        react={name: cut[name] for name in event.react},
    )


def _within(text: str, most: int, how_to_read: Callable[[int], str]) -> str:
    if byte_size(text) <= most:
        return text
    return one_line(cut_middle(text, most, how_to_read)) if most > _NOTE_BYTES else f"{first_bytes(text, most)}…"
