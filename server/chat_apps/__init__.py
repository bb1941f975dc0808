"""Installs our plugins into chat apps. The plugins reach the character through the HTTP API."""
