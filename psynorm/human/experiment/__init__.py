"""Experiments that run: the trials, what participants are told, and a writer for each program."""
