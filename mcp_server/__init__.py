"""The stdio MCP server: tool definitions and their text rendering."""
