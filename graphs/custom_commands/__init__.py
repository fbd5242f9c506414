"""A server's own slash commands: a plain reply, or a graph."""
