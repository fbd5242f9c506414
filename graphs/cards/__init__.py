from graphs.cards import actions, conditions

__all__ = ["actions", "conditions"]
