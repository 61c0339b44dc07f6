"""Lexicons: the analyses that a file lists for each word form."""
