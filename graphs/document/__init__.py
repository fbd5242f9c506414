"""What a graph is made of: its cards and links, the kinds of field, and the server that it is checked against."""
