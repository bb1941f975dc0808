"""What to tell a model that is about to narrate."""

from inner_life.server.language import phrase, tr
from inner_life.storage.life.history import History

_GUIDANCE = phrase("""\
You are narrating this character's life. Call world_write_day once for each of emptyDays, oldest first.
- Follow the dice. They are today's; dice.earlier has the other days'. Luck tints one event, not the whole day. Only \
when surprise is true may something unforeseen happen, and it should fit the setting.
- Most days are ordinary: work, meals, errands, talk. Give each event one concrete detail, in one to three sentences. \
Keep to the weekday and the season, and don't repeat a recent event. When catching up, keep the older days brief.
- Bring back the cast, by the same names, and let them want things of their own. A new face is rare.
- Actions have consequences. When an open intention's time has come, write how it went, well or badly, and put its \
eventId in follows. Pick up a thread from a recent impact, and leave a small one loose.
- Rate importance honestly: most events are 1 or 2, a 4 stays in mind for a month, and a 5 changes the life for good, \
once or twice a year. Give those an impact that says what is now true.
- Write what happens, not how the character feels or what it decides. That is for life_react.
- Use the language and voice of the setting and of recent days.
- Invent nothing about the user: no words, deeds or plans of theirs.
- If you are the character, write only hours before now, and fewer events if the day is young. Only a separate \
narrator, when told to, writes the rest of today.""")

_NOTHING_MISSED = phrase("Today already has events: add one only if hours have passed since the last.")
_MILESTONES = phrase(
    "The milestones have happened, and they override the setting (WORLD.md): where the two disagree, follow them."
)
_LONG_GAP = phrase(
    "There is a longer gap: the {count} days before {first} were never written. Don't write them one by one. Life "
    "went on meanwhile, so sum that time up in the worldSummary of {first}, let the season and the cast have moved on, "
    "and settle or drop the intentions that it overtook."
)
_NO_SETTING = phrase("There is no setting yet: take the place and the people from the persona, and keep to them.")

PROMPT = phrase("""\
Narrate the days that are missing from the character's life.

1. Call world_brief. Read the setting, the recent days, the open intentions and the dice, then follow its guidance.
2. For each date in emptyDays, oldest first, call world_write_day with that date, a worldSummary of one sentence, \
and about as many events as that day's dice say. Let each day grow out of the one before.
3. If a call is refused, nothing was written. Mend the event that it names, and send the day again.
4. If you are the character, call life_context, then life_react to the one or two events that matter most. An action \
there becomes an open intention for later days. A separate narrator leaves all reacting to the character.

Don't recite the days afterwards. One line on what you wrote is enough.""")


def guidance(history: History, *, has_setting: bool, has_milestones: bool) -> str:
    lines = [tr(_GUIDANCE)]
    if has_milestones:
        lines.append(tr(_MILESTONES))
    if not history.empty_days:
        lines.append(tr(_NOTHING_MISSED))
    elif history.since and (skipped := (history.empty_days[0] - history.since.date()).days - 1) > 0:
        lines.append(tr(_LONG_GAP, count=skipped, first=history.empty_days[0]))
    if not has_setting:
        lines.append(tr(_NO_SETTING))
    return "\n- ".join(lines)
