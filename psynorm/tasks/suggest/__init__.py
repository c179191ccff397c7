"""The command `psynorm suggest`."""
