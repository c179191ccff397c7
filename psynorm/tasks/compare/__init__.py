"""The command `psynorm compare`."""
