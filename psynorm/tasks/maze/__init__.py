"""The command `psynorm maze`.

run         start here: from a sheet to the tables
steps       the words that participants choose, and which of them share a distractor
vocabulary  the words that may be distractors
estimates   a quick guess at the surprisal of hundreds of words at once
search      the choice of a distractor for each position
revisions   --keep and --redo
"""
