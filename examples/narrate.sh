#!/bin/sh
# Narrates a character's day through DSH's headless mode. Run `inner-life connect dsh` first.
# For cron, each morning at five:  0 5 * * *  sh /path/to/narrate.sh /path/to/character
set -eu
cd "$1"
exec dsh --profile headless "You are a separate narrator now, not the character. Call world_brief and follow its \
guidance. Write every empty day, and the whole of today. Don't react, and don't write in the diary."
