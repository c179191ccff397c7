"""The command `psynorm similar`."""
