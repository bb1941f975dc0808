"""`inner-life doctor`."""

from argparse import Namespace

from inner_life.server.checkup import check_diary, check_life, check_persona
from inner_life.server.cli.console import progress_bar, require_diary
from inner_life.server.repair import rebuild
from inner_life.server.setting_keys import KEYS
from inner_life.server.settings import load_settings, unknown_variables
from inner_life.server.stores import Stores
from inner_life.storage.text import counted


def run(arguments: Namespace) -> int:
    settings = load_settings(vars(arguments))
    stores = Stores(settings)
    if arguments.fix:
        require_diary(stores)
        with progress_bar("Rebuilding") as progress:
            rebuild(stores, progress)
        print("Rebuilt the index and the caches from the day files.\n")

    print("Settings")
    for key in KEYS:
        value = stores.clock.zone_name() or "the system's" if key.name == "timezone" else settings.spelled(key)
        source = settings.sources[key.name]
        if key.name == "salt" and not settings.salt and stores.layout.salt():
            value, source = "set", ".salt"
        print(f"  {key.name:<17} {value}  ({source})")

    problems = unknown_variables()
    for toolset, check in (("persona", check_persona), ("life", check_life), ("diary", check_diary)):
        print(f"\n{toolset.capitalize()}")
        if not stores.has(toolset) or (toolset == "diary" and settings.shared):
            print("  off")
            continue
        for finding in check(stores):
            if finding.is_problem:
                problems.append(finding.text)
            else:
                print(f"  {finding.text}")

    if problems:
        print(f"\n{counted(len(problems), 'problem')}", *(f"  {problem}" for problem in problems), sep="\n")
        print("\nNext: mend what is listed, then run this again.")
        return 1
    print("\nNo problems. Next: see the briefing with `inner-life context`, or run `inner-life connect HOST`.")
    return 0
