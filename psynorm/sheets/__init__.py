"""Users' tables on disk: files become stimuli, and result tables become files."""

from psynorm.sheets.detecting.design_columns import resolve_design, sentence_columns
from psynorm.sheets.layout import Layout
from psynorm.sheets.normed.again import Place
from psynorm.sheets.normed.copies import keys_of_copy, read_sentences
from psynorm.sheets.normed.load import Opened, open_normed
from psynorm.sheets.normed.resave import resave
from psynorm.sheets.normed.stored import NormedFile, find_normed, require_normed
from psynorm.sheets.reading.books import READABLE
from psynorm.sheets.reading.columns import find_column, find_columns
from psynorm.sheets.reading.hidden import hidden_in_file, hidden_rows, hidden_sentence
from psynorm.sheets.reading.plain import read_frame
from psynorm.sheets.reading.read import read
from psynorm.sheets.reading.stimulus_table import StimulusTable
from psynorm.sheets.writing.output import is_beside, word_values
from psynorm.sheets.writing.paths import check_output, default_output
from psynorm.sheets.writing.write import Written, write, write_tables

__all__ = [
    "READABLE",
    "Layout",
    "NormedFile",
    "Opened",
    "Place",
    "StimulusTable",
    "Written",
    "check_output",
    "default_output",
    "find_column",
    "find_columns",
    "find_normed",
    "hidden_in_file",
    "hidden_rows",
    "hidden_sentence",
    "is_beside",
    "keys_of_copy",
    "open_normed",
    "read",
    "read_frame",
    "read_sentences",
    "require_normed",
    "resave",
    "resolve_design",
    "sentence_columns",
    "word_values",
    "write",
    "write_tables",
]
