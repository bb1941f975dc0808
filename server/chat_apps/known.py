"""The chat apps that `connect` takes, by name."""

from inner_life.server.chat_apps import astrbot, sillytavern

APPS = {app.name: app for app in (sillytavern.APP, astrbot.APP)}
