from graphs.cards import actions, branches, compare, conditions, loops, schedule, triggers, values

__all__ = ["actions", "branches", "compare", "conditions", "loops", "schedule", "triggers", "values"]
