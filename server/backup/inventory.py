"""The list of a character's files."""

from inner_life.server.inventory import Member, is_disposable, take_inventory, walk

__all__ = ["Member", "is_disposable", "take_inventory", "walk"]
