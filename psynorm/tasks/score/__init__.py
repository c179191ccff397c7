"""The command `psynorm score`."""
