"""Tells the owner's private chats from every other chat."""

from typing import Any, NamedTuple

WEB_CHAT = "webchat"
_STOCK_ADMIN = "astrbot"  # AstrBot lists this name, the dashboard's login, as an admin from the start.


class Speaker(NamedTuple):
    platform: str
    """The name that the bot's account has in AstrBot."""
    id: str
    chat: str
    """AstrBot's `unified_msg_origin`."""
    is_in_private: bool
    is_admin: bool

    @property
    def account(self) -> str:
        return f"{self.platform}:{self.id}"


class Owner:
    """`config` is the plugin's settings, and `store` is AstrBot's store of values for the plugin."""

    def __init__(self, config: Any, store: Any) -> None:
        self._config = config
        self._store = store
        self._seen: list[Speaker] = []
        """Each account of the owner's as it last spoke, with the latest first."""

    async def load(self) -> None:
        self._seen = [Speaker(*fields) for fields in await self._store.get_kv_data("seen", [])]

    @property
    def is_named(self) -> bool:
        return bool(entries_of(self._config["owner"]))

    async def recognise(self, speaker: Speaker, admins: object) -> bool:
        """Return whether this is the owner, in private. If the settings name none, AstrBot's only admin becomes it."""
        if not self.is_named and speaker.is_in_private and speaker.is_admin and speaker.id == only_admin(admins):
            self._config["owner"] = [speaker.account]
            self._config.save_config()
        if not self._is(speaker):
            return False
        if self._seen[:1] != [speaker]:
            self._seen = [speaker, *(each for each in self._seen if each.account != speaker.account)]
            await self._store.put_kv_data("seen", [list(each) for each in self._seen])
        return True

    def has_chat(self, chat: str) -> bool:
        """Say whether a chat is the owner's. A scheduled turn has no speaker to go by."""
        return any(each.chat == chat and self._is(each) for each in self._seen)

    def last_seen(self) -> Speaker | None:
        return next(filter(self._is, self._seen), None)

    def _is(self, speaker: Speaker) -> bool:
        if not speaker.is_in_private:
            return False
        # A program that uses the web chat chooses its own id. AstrBot only guards those of its admins.
        if speaker.platform == WEB_CHAT and not speaker.is_admin:
            return False
        # The last two are what `/sid` shows.
        names = (speaker.account, speaker.id, speaker.chat)
        return any(entry in names for entry in entries_of(self._config["owner"]))


def only_admin(admins: object) -> str | None:
    """Return the id of AstrBot's admin, if there is just one. Among several, we can't tell who the owner is."""
    named = set(entries_of(admins)) - {_STOCK_ADMIN}
    return named.pop() if len(named) == 1 else None


def entries_of(setting: object) -> list[str]:
    """Return a setting's ids, without the spaces, brackets and blank entries that come with pasting."""
    written = setting if isinstance(setting, list) else [setting or ""]
    entries = (str(entry).strip().strip("「」").replace("：", ":") for entry in written)
    return [entry for entry in entries if entry]
