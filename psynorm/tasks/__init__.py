"""One folder for each command, with its options, its logic and its result."""
