"""One HTTP app. It decides who gets in and which character is meant, for MCP, the API and the owner's pages."""
