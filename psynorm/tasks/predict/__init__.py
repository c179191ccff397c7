"""The command `psynorm predict`."""
