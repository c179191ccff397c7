"""Users' tables on disk: files become stimuli, and result tables become files."""

from psynorm.sheets.detecting.design_columns import resolve_design, sentence_columns
from psynorm.sheets.layout import Layout
from psynorm.sheets.normed.again import Place
from psynorm.sheets.normed.load import is_normed, load
from psynorm.sheets.normed.resave import resave
from psynorm.sheets.reading.books import READABLE
from psynorm.sheets.reading.columns import find_column, find_columns
from psynorm.sheets.reading.hidden import hidden_in_file, hidden_sentence
from psynorm.sheets.reading.read import StimulusTable, read, read_frame
from psynorm.sheets.writing.output import word_values
from psynorm.sheets.writing.paths import check_output, default_output
from psynorm.sheets.writing.write import Written, write, write_tables

__all__ = [
    "READABLE",
    "Layout",
    "Place",
    "StimulusTable",
    "Written",
    "check_output",
    "default_output",
    "find_column",
    "find_columns",
    "hidden_in_file",
    "hidden_sentence",
    "is_normed",
    "load",
    "read",
    "read_frame",
    "resave",
    "resolve_design",
    "sentence_columns",
    "word_values",
    "write",
    "write_tables",
]
