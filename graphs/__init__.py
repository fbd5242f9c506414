"""Graphs of cards. Each package imports only those before it: document, language, cards, engine, runtime, editor."""
