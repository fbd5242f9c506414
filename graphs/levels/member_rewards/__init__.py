"""/rewards: a member's level roles, and what stands between them and the rest."""
