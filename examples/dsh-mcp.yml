# A plain MCP registration, for $DSH_HOME/cordis.patch.yml. `inner-life connect dsh` does more: see docs/hosts.md.
# DSH hides DSH_HOME from the server, so if you set that variable, add --dir with your diary's folder.
- insert:
    - id: inner-life-mcp
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: inner-life
        transport: stdio
        command: '/path/to/inner-life'
        args: [serve, --workspace, '/path/to/character']
