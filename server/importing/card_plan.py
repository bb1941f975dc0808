"""From a card, or a lorebook alone, to the files of a character."""

import json
import os
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.importing import persona_files
from inner_life.server.importing.card import NOTE, Card
from inner_life.server.importing.lore_plan import add_lore
from inner_life.server.importing.lorebook import Book
from inner_life.server.importing.macros import Macros
from inner_life.server.importing.names import character_name, given_name, user_name
from inner_life.server.importing.picture import SIGNATURE, with_cards
from inner_life.server.importing.plan import Plan
from inner_life.server.importing.records import PICTURE, ImportRecord, book_record_path, card_record, records_folder
from inner_life.server.language import listed, phrase, spoken, tr, tr_count
from inner_life.storage.files.workspace import MAX_TEXT_FILE, MIB, any_case
from inner_life.storage.lore.opening import CARD_RECORD, OPENING, opening_as_bytes
from inner_life.storage.problems import Refusal
from inner_life.storage.text import digest

_LABELS = {
    "description": phrase("The description"),
    "personality": phrase("The personality"),
    "system_prompt": phrase("The system prompt"),
    "post_history_instructions": phrase("The post-history instructions"),
    NOTE: phrase("The character's note"),
    "mes_example": phrase("The example talk"),
    "scenario": phrase("The scenario"),
}
_OTHER_PICTURES = {b"\xff\xd8": "jpg", b"RIFF": "webp", b"GIF8": "gif"}
_SHORT_DESCRIPTION = 40
_LONGEST_GREETING = 100_000
_MOST_NAMED = 8


def plan_card(character: Character, card: Card, user: str) -> Plan:
    """Return the files of the card's character. For a card that was imported before, only what is missing or new."""
    earlier = card_record(character)
    user = user_name(character, user)
    # In the texts that are called general, the user still stands as a placeholder.
    general_name = _resolved_name(card.name, character="") or tr("Nameless")
    macros = Macros(character=_resolved_name(card.nickname, character=general_name) or general_name, user=user)
    general_texts = {field: macros.resolve_all_but_user(text) for field, text in card.texts.items()}
    fingerprint = _fingerprint(general_name, general_texts)
    is_repeat = fingerprint == earlier.fingerprint
    if not is_repeat:
        _require_no_persona(character, earlier)

    plan = Plan()
    name = macros.name_user(general_name)
    texts = {field: macros.name_user(text) for field, text in general_texts.items()}
    _add_persona(plan, character, name, texts, is_repeat)
    record = ImportRecord()
    if card.book:
        book = card.book._replace(name=card.book.name or name)
        is_undescribed = len(general_texts["description"]) < _SHORT_DESCRIPTION
        record = add_lore(plan, character, book, macros, name=name, is_undescribed=is_undescribed)
    _add_picture(plan, character, card.picture)
    if not is_repeat or earlier.has_opening:
        greeting = macros.resolve(card.other_fields["first_mes"])[:_LONGEST_GREETING]
        opening = opening_as_bytes(
            character.clock.today(), scenario=persona_files.escaped(texts["scenario"]), greeting=greeting
        )
        plan.files[records_folder(character) / OPENING] = opening
    record.user = user
    record.user_places = macros.user_places
    if is_repeat:
        _add_book_record(plan, character, record)
        return plan

    _report_unused(plan, card)
    _report_macros(plan, macros)
    record.fingerprint = fingerprint
    record.name = name
    record.has_opening = True
    record.outer_fields = card.outer_fields
    record.card_fields = card.other_fields
    _add_first(plan, records_folder(character) / CARD_RECORD, record)
    return plan


def plan_book(character: Character, book: Book, user: str) -> Plan:
    """Return the changes that a lorebook makes by itself."""
    name, user = character_name(character), user_name(character, user)
    macros = Macros(character=name, user=user)
    plan = Plan()
    record = add_lore(plan, character, book, macros, name=name)
    record.user = user
    record.user_places = macros.user_places
    _add_book_record(plan, character, record)
    if record.entry_fields and macros.named_the_character and not given_name(character):
        plan.left_out.append(
            tr(
                'The character\'s name is unknown, so the lore says "{name}". Import a card before its lorebook',
                name=name,
            )
        )
    _report_macros(plan, macros)
    return plan


def _resolved_name(name: str, *, character: str) -> str:
    return Macros(character=character, user="").resolve_all_but_user(name).replace("\n", " ")


def _fingerprint(name: str, texts: dict[str, str]) -> str:
    """Return a digest of the files that the texts make. So our own export of a card counts as that card."""
    files = (persona_files.soul, persona_files.identity, persona_files.world)
    return digest(json.dumps([file(name, texts, "en") for file in files]))[:16]


def _require_no_persona(character: Character, earlier: ImportRecord) -> None:
    folder = character.persona.folder()
    own = [any_case(folder, name) for name in ("SOUL.md", "IDENTITY.md")]
    found = [path for path in own if os.path.lexists(path)]
    if earlier.fingerprint:
        found.append(records_folder(character))
    if found:
        raise Refusal(
            tr("The workspace has another persona, in {file}. Name a new folder with --workspace.", file=found[0]),
            kind="conflict",
        )


def _add_persona(plan: Plan, character: Character, name: str, texts: dict[str, str], is_repeat: bool) -> None:
    folder, world = character.persona.folder(), any_case(character.life.root, "WORLD.md")
    for path, compose in (
        (any_case(folder, "SOUL.md"), persona_files.soul),
        (any_case(folder, "IDENTITY.md"), persona_files.identity),
        (world, persona_files.world),
    ):
        plan.files[path] = compose(name, texts, spoken()).encode()
        if len(plan.files[path]) > MAX_TEXT_FILE:
            raise Refusal(tr("{file} would be over the limit of {mib} MiB.", file=path.name, mib=MAX_TEXT_FILE // MIB))
    character.workspace.require(world)
    if is_repeat:
        return
    plan.taken.append(tr("The name, {name}", name=name))
    for field, label in _LABELS.items():
        if texts[field] and field == "scenario" and os.path.lexists(world):
            plan.left_out.append(tr("The scenario, since there is a WORLD.md already"))
        elif texts[field]:
            plan.taken.append(tr(label))


def _add_picture(plan: Plan, character: Character, picture: bytes) -> None:
    suffix = next((suffix for start, suffix in _OTHER_PICTURES.items() if picture.startswith(start)), "")
    if picture.startswith(SIGNATURE):
        picture, suffix = with_cards(picture, {}), "png"
    elif picture:
        plan.left_out.append(
            tr(
                "The picture, since it is no PNG. Save one as {folder}/picture.png for an export",
                folder=records_folder(character),
            )
        )
    if suffix:
        plan.files[records_folder(character) / f"{PICTURE}.{suffix}"] = picture


def _add_book_record(plan: Plan, character: Character, record: ImportRecord) -> None:
    if record.entry_digests:
        tag = digest(" ".join(record.entry_digests))[:10]
        _add_first(plan, book_record_path(character, record, tag), record)


def _add_first(plan: Plan, path: Path, record: ImportRecord) -> None:
    """The record is written before all else: by it, a repeat knows an import that was cut short, and finishes it."""
    plan.files = {path: record.as_bytes()} | plan.files


def _report_unused(plan: Plan, card: Card) -> None:
    fields = card.other_fields
    if fields["first_mes"]:
        plan.taken.append(tr("Greetings: the main one opens the first conversation"))
    if fields.get("alternate_greetings") or fields.get("group_only_greetings"):
        plan.left_out.append(tr("The other greetings. An export has them"))
    if fields.get("creator_notes") or fields.get("creatorcomment"):
        plan.left_out.append(tr("The creator's notes, which are not for the model. An export has them"))
    extensions = fields.get("extensions") or {}
    if any(value for name, value in extensions.items() if "script" in name.lower() or "helper" in name.lower()):
        plan.left_out.append(tr("Scripts, which are never run. An export has them"))
    named_book = extensions.get("world")
    if not card.book and isinstance(named_book, str) and named_book.strip():
        plan.left_out.append(tr("The lorebook that the card names but doesn't hold. Import its own file"))
    if card.other_files:
        plan.left_out.append(
            tr_count("{count} other file in the zip", "{count} other files in the zip", card.other_files)
        )


def _report_macros(plan: Plan, macros: Macros) -> None:
    if macros.guessed_a_branch:
        plan.left_out.append(tr("Conditions that only another app can decide. One branch of each is in the persona"))
    if names := sorted(name[:40] for name in macros.dropped):
        shown = listed([*names[:_MOST_NAMED], "…"] if len(names) > _MOST_NAMED else names)
        plan.left_out.append(tr("Macros that only another app can fill in: {names}", names=shown))
