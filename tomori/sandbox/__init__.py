"""A local Discord that speaks the real gateway and REST protocols on loopback, for trying Tomori and for testing it.

world.py holds its state and Discord's rules, rest.py and gateway.py are what the bot sees, and people.py and
messages.py are what its members do, with reactions.py, pins.py, threads.py and interactions.py.
pluralkit.py proxies for the systems of systems.py.
limits.py, bounds.py and component_bounds.py refuse what Discord refuses, and faults.py makes it fail as Discord does.
hosting.py runs it under `tomori serve`.
"""
