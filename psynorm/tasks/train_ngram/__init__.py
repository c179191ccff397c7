"""The command `psynorm train-ngram`."""
