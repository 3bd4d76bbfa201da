"""The library behind HTTP and MCP: a proxy, an API, a review page and tools."""
