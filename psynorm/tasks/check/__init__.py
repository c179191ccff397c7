"""The command `psynorm check`."""
