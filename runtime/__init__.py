"""Tagsets, features, corpus formats, alignment and merging."""
