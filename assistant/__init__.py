"""The ✨ panel: a team's conversations, one run at a time, and proposals that only a person applies."""
