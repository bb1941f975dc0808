"""Models of the tools' arguments and results. No I/O, and private to inner-life."""
