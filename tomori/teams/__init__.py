"""People and their rights: users, teams, one-time links and API tokens. Lookups that check rights are in access.py."""
