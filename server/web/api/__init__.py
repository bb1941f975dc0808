"""The API for chat apps. `docs/api.md` is its manual."""
