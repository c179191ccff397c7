"""Workbooks edited in place.

Libraries that load and save a workbook rebuild it, and drop what they do not model: stored
formula values, shapes, much of a chart. Here every part that we do not touch is copied as it is.
"""
