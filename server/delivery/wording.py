"""The sentences of a briefing. Pure."""

from datetime import date, datetime

from inner_life.server.delivery.budget import Claim, share_out
from inner_life.storage.clock import WEEKDAYS, Clock, age
from inner_life.storage.life.events import REACTION_FIELDS, Event
from inner_life.storage.persona.sections import Section
from inner_life.storage.text import byte_size, counted, cut_middle, first_bytes, one_line

LIFE_HEADING = "# Your life\n\nThis is your own simulated life, not facts about the user."
INVITATION = " Mention it only when it fits. If something moves you, record it with life_react."
INTENTIONS_HEADING = "Open intentions, things you meant to do:"
WHOLE_LIFE = "the resource life://window has it all"

_PROBLEMS_SHOWN = 3
_LONG_ID = 100
_NOTE_BYTES = 100


def time_line(now: datetime) -> str:
    return f"It is {WEEKDAYS[now.weekday()]} {now:%Y-%m-%d, %H:%M} (UTC{now.isoformat(timespec='minutes')[16:]})."


def since_line(previous: datetime, clock: Clock) -> str:
    minutes = int((clock.instant() - previous).total_seconds()) // 60
    if minutes < 1:
        span = "moments ago"
    elif minutes < 48 * 60:
        span = f"{counted(minutes, 'minute') if minutes < 60 else counted(minutes // 60, 'hour')} ago"
    else:
        span = age(clock.local(previous).date(), clock.today())
    return f"Your last conversation was {span}."


def section_heading(section: Section, *, changed: bool) -> str:
    return f"# {section.title} ({section.file}){', changed' if changed else ''}"


def section_body(section: Section, text: str, most: int) -> str:
    return cut_middle(text, most, f'persona_read(section="{section.key}", offset={{offset}})')


def summary_label(day: date, today: date) -> str:
    return f"The world on {day} ({age(day, today)}): "


def empty_window_line(hours: float, *, can_narrate: bool) -> str:
    line = f"No events in the last {hours:g} hours."
    return f"{line} Call world_brief, and narrate the time that has passed." if can_narrate else line


def event_item(event: Event, clock: Clock) -> str:
    local = clock.local(event.time)
    lines = [
        f"- {age(local.date(), clock.today()).capitalize()}, {local:%Y-%m-%d %H:%M}: **{event.title}** [{event.id}]"
    ]
    facts = (("With", ", ".join(event.actors)), ("Place", event.location), ("Impact", event.impact))
    reaction = ((f"Your {name}", event.react.get(name, "")) for name in REACTION_FIELDS)
    labelled = (" · ".join(f"{label}: {text}" for label, text in group if text) for group in (facts, reaction))
    return "\n  ".join(lines + [one_line(line) for line in (event.description, *labelled) if line])


def intention_item(event: Event, clock: Clock) -> str:
    when = age(clock.local(event.time).date(), clock.today())
    return f"- {one_line(event.react['action'], 200)} ({when}, after “{one_line(event.title, 60)}” [{event.id}])"


def problem_lines(problems: list[str]) -> str:
    lines = [f"Note: {one_line(problem, 240)}" for problem in problems[:_PROBLEMS_SHOWN]]
    if len(problems) > _PROBLEMS_SHOWN:
        lines.append(f"`inner-life doctor` lists {counted(len(problems) - _PROBLEMS_SHOWN, 'more problem')}.")
    return "\n".join(lines)


def shortened(event: Event, most: int) -> Event:
    """With about `most` bytes of text, taken from its longest fields."""
    plain = {name: getattr(event, name) for name in ("id", "title", "description", "type", "location", "impact")}
    texts = {**plain, "actors": ", ".join(event.actors), "follows": ", ".join(event.follows), **event.react}
    claims = {name: Claim(byte_size(text)) for name, text in texts.items()}
    if sum(claim.need for claim in claims.values()) <= most:
        return event
    shares = share_out(most, claims)
    shares["id"] = max(shares["id"], _LONG_ID)  # It is needed whole, to react.
    cut = {name: _within(text, shares[name]) for name, text in texts.items()}
    return event._replace(
        **{name: cut[name] for name in plain},  # type: ignore[arg-type]
        actors=event.actors if cut["actors"] == texts["actors"] else (cut["actors"],),
        follows=event.follows if cut["follows"] == texts["follows"] else (cut["follows"],),
        react={name: cut[name] for name in event.react},
    )


def _within(text: str, most: int) -> str:
    if byte_size(text) <= most:
        return text
    return one_line(cut_middle(text, most, WHOLE_LIFE)) if most > _NOTE_BYTES else f"{first_bytes(text, most)}…"
