"""The command `psynorm survey`."""
