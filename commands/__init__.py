"""Agents, their skills, and the slash commands of the assistant's composer."""
