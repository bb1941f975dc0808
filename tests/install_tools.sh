#!/bin/sh
# Installs into .tools the Node programs that `make bench`, `make inspector`, `make browsers` and `make hosts` run.
set -eu
mkdir -p "$(dirname "$0")/../.tools/$1"
cd "$(dirname "$0")/../.tools/$1"
PATH="$PWD/../node/bin:$PATH"

if ! command -v pnpm >/dev/null || ! node -e 'process.exit(parseInt(process.versions.node) < 24 ? 1 : 0)'; then
    command -v micromamba >/dev/null || { echo "Install Node 24 and pnpm, or micromamba to fetch them." >&2; exit 1; }
    micromamba create -q -y -p "$PWD/../node" -c conda-forge 'nodejs=24' pnpm
fi

case "$1" in
    peer) packages="@modelcontextprotocol/server-memory@2026.8.31" ;;
    inspector) packages="@modelcontextprotocol/inspector@2.12.0 @modelcontextprotocol/conformance@0.1.16" ;;
    browsers) packages="axe-core@4.14.1"
        command -v geckodriver >/dev/null || [ -x gecko/bin/geckodriver ] ||
            micromamba create -q -y -p "$PWD/gecko" -c conda-forge geckodriver ;;
    sillytavern) packages="sillytavern@1.19.0" ;;
    # DSH crashes at start without these exact versions of cordis.
    hosts) packages="@openai/codex@0.177.3 @google/gemini-cli@0.72.0 @deepseek-ai/dsh@0.1.0-rc.8
        @deepseek-ai/cordis@4.0.1 @deepseek-ai/cordis-plugin-group@1.0.1 @deepseek-ai/cordis-plugin-hmr@1.0.16
        @deepseek-ai/cordis-plugin-include@1.0.6 @deepseek-ai/cordis-plugin-loader@1.0.2
        @deepseek-ai/cordis-plugin-timer@1.1.3 @anthropic-ai/claude-code@2.1.358 @qwen-code/qwen-code@0.24.4
        @moonshot-ai/kimi-code@2.1.0 opencode-ai@1.19.5 openclaw@2026.9.6" ;;
esac

if [ "$(cat installed 2>/dev/null)" != "$packages" ]; then
    echo '{"private": true}' > package.json
    # Two hosts put their program in place with an install script.
    printf '%s\n' 'nodeLinker: hoisted' 'strictDepBuilds: false' \
        'allowBuilds: {"@anthropic-ai/claude-code": true, opencode-ai: true}' > pnpm-workspace.yaml
    pnpm add -E $packages
    printf %s "$packages" > installed
fi
