from graphs.cards import actions, conditions, triggers

__all__ = ["actions", "conditions", "triggers"]
