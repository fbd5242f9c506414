"""What a card is written with: the catalogue, events, facts, effects and placeholders."""
