"""All that can be asked of a character, free of any transport.

Tools, hooks, commands and jobs are thin adapters over these functions. Each takes a `Caller` first, checks its role,
and returns plain values or raises a `Refusal`.
"""
