"""`inner-life doctor`."""

from argparse import ArgumentParser, Namespace

from inner_life.server.character import Character
from inner_life.server.cli.console import command_settings, progress_bar, require_diary_access
from inner_life.server.doctor.checks import CHECKS, Check, findings
from inner_life.server.doctor.repair import rebuild
from inner_life.server.keeping import keeping_record
from inner_life.server.language import tr, tr_count
from inner_life.server.settings import DEFAULT, unknown_variables
from inner_life.server.settings.keys import KEYS
from inner_life.storage.diary.layout import SALT_NAME


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help=tr("rebuild the index and the caches from the day files"))


def run(arguments: Namespace) -> int:
    character = Character(command_settings(arguments))
    if arguments.fix:
        _fix(character)
    _print_settings(character)
    problems = unknown_variables(character.settings.environment)
    for check in CHECKS:
        problems += _print_check(check, character)

    if not problems:
        next_step = tr(
            "No problems. Next: see the briefing with `inner-life context`, or run `inner-life connect HOST`."
        )
        print("\n" + next_step)
        return 0
    print("\n" + tr_count("{count} problem", "{count} problems", len(problems)))
    for problem in problems:
        print(f"  {problem}")
    print("\n" + tr("Next: mend what is listed, then run this again."))
    return 1


def _fix(character: Character) -> None:
    require_diary_access(character)
    with progress_bar(tr("Rebuilding")) as progress:
        rebuild(character, progress)
    keeping_record(character.settings).clear_failure()
    print(tr("Rebuilt the index and the caches from the day files.") + "\n")


def _print_settings(character: Character) -> None:
    settings = character.settings
    width = max(len(key.name) for key in KEYS)
    print(tr("Settings"))
    for key in KEYS:
        value = settings.as_text(key)
        source = tr("default") if settings.sources[key.name] == DEFAULT else settings.sources[key.name]
        if key.name == "timezone":
            value = character.clock.zone_name() or tr("the system's")
        elif key.name == "salt" and not settings.salt and character.diary.has_salt():
            value, source = tr("set"), SALT_NAME
        print(f"  {key.name:<{width}} ", tr("{value}  ({source})", value=value, source=source))


def _print_check(check: Check, character: Character) -> list[str]:
    """Print one section, and return its problems, which are listed at the end."""
    print(f"\n{tr(check.title)}")
    if not check.applies_to(character):
        print(f"  {tr('off')}")
        return []
    problems = []
    for finding in findings(check, character):
        if finding.is_problem:
            problems.append(finding.text)
        else:
            print(f"  {finding.text}")
    return problems
