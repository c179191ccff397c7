"""How labs label the rows that are not experimental items. Match these whole, in any case."""

import re

FILLER = r"(?:.*[ _-])?fillers?(?:[ _-]?\w+)?|fill|(?:填充|填料)\w{0,3}"
PRACTICE = r"practi[cs]e(?:[ _-]?\d+)?|(?:练习|練習)\w{0,3}"
# In a study of filler-gap dependencies, "filler" and "no filler" are conditions.
FILLER_GAP = r"(?:no|non|without|-)[ _-]?filler.*|.*filler[ _-]?gap.*"

# Headers of columns that say where a row is shown, and not what it is.
LIST_HEADER = re.compile(
    r"(list|group|order|position|trial|version|block)[ _.]?(id|no|number)?"
    r"|列表|组别?|組別?|顺序|順序|版本",
    re.IGNORECASE,
)
EXPERIMENT_HEADER = re.compile(
    r"((sub)?[ _.-]?exp(t|eriment)?|study)[ _.]?(id|no|number|name|label)?"
    r"|(子?实验|子?實驗)(名称?|名稱|[编編][号號])?",
    re.IGNORECASE,
)
# Headers of columns that may call a row a filler: `type` and `item_type`, but not `expected`.
KIND_HEADER = re.compile(
    r".*(type|kind|category|role|condition|experiment|(?<![a-z])(cond|expt?|categ)"
    r"|类型|類型|类别|類別|条件|條件|实验|實驗)s?"
    r"[ _.]?(name|label|code|id|no|名称?|名稱|[编編][号號]|\d+)?",
    re.IGNORECASE,
)
