"""The command `psynorm lists`."""
