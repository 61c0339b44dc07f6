"""Corpus formats. Each one cuts a file into tokens and edits their fields in place."""
