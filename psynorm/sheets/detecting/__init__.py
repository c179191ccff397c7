"""All the guessing: which sheet, header and columns the user means when they do not say."""
