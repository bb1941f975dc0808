"""`inner-life live`."""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from itertools import islice
from pathlib import Path

from inner_life.server.character import Character
from inner_life.server.cli.console import print_data, warn
from inner_life.server.cli.live_flags import add_shared_flags, model_choice, open_character, open_notifier
from inner_life.server.jobs import limits
from inner_life.server.jobs.agenda import JOBS, Agenda, AgendaBusy
from inner_life.server.jobs.choice import ModelChoice
from inner_life.server.jobs.runner import Run, resting_sentence
from inner_life.server.language import tr, tr_count
from inner_life.server.scheduling.saved import LOG_FILE, enter_saved_run


def add_arguments(parser: ArgumentParser) -> None:
    add_shared_flags(parser)
    parser.add_argument("--dry-run", action="store_true", help=tr("print the prompts, and change nothing"))
    parser.add_argument("--retry", action="store_true", help=tr("try jobs that have been failing, without waiting"))
    parser.add_argument("--saved", metavar="FILE", help=SUPPRESS)  # What `schedule` keeps out of its entry.


def run(arguments: Namespace) -> int:
    if arguments.saved:
        _load_saved(arguments)
    character = open_character(arguments)
    choice = model_choice(arguments)
    agenda = Agenda(character, choice.room(), imported=arguments.imported, masks_diary=arguments.dry_run)
    max_calls = arguments.max_calls or limits.DEFAULT_MAX_CALLS
    if arguments.dry_run:
        agenda.runs.max_calls = max_calls
        _print_prompts(agenda, character, choice, arguments.imported)
        return 0

    model = choice.open(character.settings.environment, limits.record_folder(character))
    this_run = Run(agenda, model, open_notifier(arguments, character.settings), report=_print_at_once)
    if arguments.imported:
        _print_at_once(_cost_of_imported(character, choice, max_calls))
    try:
        with agenda.held():
            agenda.runs.max_calls = max_calls
            if arguments.retry or agenda.runs.model != choice.digest():
                agenda.runs.model = choice.digest()
                agenda.runs.failures.clear()
                agenda.runs.next_tries.clear()
            this_run.do_what_is_due()
    except AgendaBusy as busy:
        print(busy.reason)
    if this_run.failures:
        warn(this_run.failures[0])
    return 1 if this_run.failures else 0


def _load_saved(arguments: Namespace) -> None:
    path = Path(arguments.saved)
    if path.exists():
        # Task Scheduler keeps no output, and launchd would add to it for ever.
        sys.stdout = sys.stderr = path.with_name(LOG_FILE).open("w", encoding="utf-8")
        vars(arguments).update(enter_saved_run(path))
    else:  # As for an entry that was pasted from `schedule --print`.
        warn(tr("{file} is missing, so this run has only the scheduler's variables.", file=path))


def _print_at_once(line: str) -> None:
    print(line, flush=True)


def _cost_of_imported(character: Character, choice: ModelChoice, max_calls: int) -> str:
    def reviews(imported: bool) -> int:
        agenda = Agenda(character, choice.room(), imported=imported)
        return len(list(agenda.due(JOBS["review"]))) if character.has("memory") else 0

    return tr_count(
        "Reviewing the imported chats takes {count} call, and some more to reconcile. At most {most} are made a day.",
        "Reviewing the imported chats takes {count} calls, and some more to reconcile. At most {most} are made a day.",
        reviews(imported=True) - reviews(imported=False),
        most=max_calls,
    )


def _print_prompts(agenda: Agenda, character: Character, choice: ModelChoice, imported: bool) -> None:
    if imported:
        print_data(_cost_of_imported(character, choice, agenda.runs.max_calls) + "\n\n")
    if limits.is_resting(character):
        print_data(resting_sentence() + "\n")
        return
    tasks = (task for job in agenda.jobs() for task in agenda.due(job))
    chosen = list(islice(tasks, agenda.calls_left()))
    for task in chosen:
        print_data(f"===== {task.label} =====\n{agenda.question(task).prompt}\n\n")
    if not chosen:
        print_data((tr("Nothing is due.") if agenda.calls_left() else tr("Today's calls are used up.")) + "\n")
