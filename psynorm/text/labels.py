"""How labs label the rows that are not experimental items. Match these whole, in any case."""

FILLER = r"(?:.*[ _-])?fillers?(?:[ _-]?\w+)?|fill|(?:填充|填料)\w{0,3}"
PRACTICE = r"practi[cs]e(?:[ _-]?\d+)?|(?:练习|練習)\w{0,3}"
# In a study of filler-gap dependencies, "filler" and "no filler" are conditions.
FILLER_GAP = r"(?:no|non|without|-)[ _-]?filler.*|.*filler[ _-]?gap.*"
