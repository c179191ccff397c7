"""Write questionnaires in the forms that services import. Each service has a small module here.

A module has `files(questionnaires)`, which returns the text or table of each file by its name, and
`NEXT_STEP`, which tells the user what to do with those files.
"""

from psynorm.human.services import qualtrics, sheet, web, wenjuanxing

SERVICES = {"qualtrics": qualtrics, "wenjuanxing": wenjuanxing, "sheet": sheet, "web": web}
