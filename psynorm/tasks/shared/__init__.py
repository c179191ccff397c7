"""What several commands need: loading models, opening a study and reading a config."""
