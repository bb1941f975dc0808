"""`inner-life doctor`."""

from argparse import ArgumentParser, Namespace

from inner_life.server.character import Character
from inner_life.server.cli.console import command_settings, progress_bar, require_diary
from inner_life.server.doctor.checks import CHECKS, findings
from inner_life.server.doctor.repair import rebuild
from inner_life.server.language import tr, tr_count
from inner_life.server.settings import DEFAULT, unknown_variables
from inner_life.server.settings.keys import KEYS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--fix", action="store_true", help=tr("rebuild the index and the caches from the day files"))


def run(arguments: Namespace) -> int:
    settings = command_settings(arguments)
    character = Character(settings)
    if arguments.fix:
        require_diary(character)
        with progress_bar(tr("Rebuilding")) as progress:
            rebuild(character, progress)
        print(tr("Rebuilt the index and the caches from the day files.") + "\n")

    print(tr("Settings"))
    for key in KEYS:
        value = character.clock.zone_name() or tr("the system's") if key.name == "timezone" else settings.as_text(key)
        source = tr("default") if settings.sources[key.name] == DEFAULT else settings.sources[key.name]
        if key.name == "salt" and not settings.salt and character.diary.has_salt():
            value, source = tr("set"), ".salt"
        print(f"  {key.name:<17}", tr("{value}  ({source})", value=value, source=source))

    problems = unknown_variables()
    for check in CHECKS:
        print(f"\n{tr(check.title)}")
        if (check.toolset and not character.has(check.toolset)) or (check.private and settings.shared):
            print(f"  {tr('off')}")
            continue
        for finding in findings(check, character):
            if finding.is_problem:
                problems.append(finding.text)
            else:
                print(f"  {finding.text}")

    if problems:
        print(
            "\n" + tr_count("{count} problem", "{count} problems", len(problems)),
            *(f"  {problem}" for problem in problems),
            sep="\n",
        )
        print("\n" + tr("Next: mend what is listed, then run this again."))
        return 1
    print("\n" + tr("No problems. Next: see the briefing with `inner-life context`, or run `inner-life connect HOST`."))
    return 0
