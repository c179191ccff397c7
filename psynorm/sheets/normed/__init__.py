"""Normed files: what they record about themselves, and how they are opened again."""
