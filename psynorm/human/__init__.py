"""Norming with people: questionnaires made from items, and norms made from the responses."""
