"""A package, so that `python -m pytest` finds the helpers here before the source folder of the same name."""
