"""The Materials section of a paper, written once for both the Word file and the web page.

To add a part, write a file here with a function `write(document, subject)`, and list it in `PARTS`.
`methods.py` is a short example. A part that has nothing to say adds nothing.
"""

from psynorm.core.phrases import Phrase
from psynorm.reporting.document import Document
from psynorm.tasks.report.materials import design, figures, further_tests, matching, methods, people
from psynorm.tasks.report.subject import Subject

PARTS = (design, methods, matching, people, figures, further_tests)

_MATERIALS = Phrase("Materials", "实验材料")
_REFERENCES = Phrase("References", "参考文献")


def write_materials(subject: Subject) -> Document:
    document = Document(subject.language)
    document.heading(document.say(_MATERIALS), level=1)
    for part in PARTS:
        part.write(document, subject)
    document.heading(document.say(_REFERENCES), level=1)
    document.reference_list()
    return document
