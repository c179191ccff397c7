"""Cloze answers: which of them count as the same answer, and the norms that follow."""
