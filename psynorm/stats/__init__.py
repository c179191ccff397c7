"""Statistics on a design: tests, effects, the selection of matched items, and their wording."""
