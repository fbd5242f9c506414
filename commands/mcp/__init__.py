"""Skills whose commands are the tools of a remote MCP server.

client.py is the only code that speaks MCP, listing.py stores a server's tools, and calling.py runs one.
"""
