#!/bin/sh
# Installs AstrBot into .tools, for `make hosts`. It gets a Python of its own, since it needs 3.12 and an older `mcp`.
set -eu
cd "$(dirname "$0")/.."
package=astrbot==4.29.3
[ "$(cat .tools/astrbot/installed 2>/dev/null)" != "$package" ] || exit 0

if ! python=$(.venv/bin/uv python find --system '>=3.12' 2>/dev/null); then
    command -v micromamba >/dev/null || { echo "Install Python 3.12, or micromamba to fetch it." >&2; exit 1; }
    mkdir -p .tools
    folder=$(cd .tools && pwd -P)/python
    micromamba create -q -y -p "$folder" -c conda-forge 'python=3.12'
    python=$folder/bin/python
fi
.venv/bin/uv venv -q --clear --python "$python" .tools/astrbot
# pip spends many minutes on choosing versions for it.
.venv/bin/uv pip install -q --python .tools/astrbot "$package"
printf %s "$package" > .tools/astrbot/installed
