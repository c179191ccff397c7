"""The command `psynorm match`."""
