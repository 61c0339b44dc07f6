"""From several inputs to one table of tokens."""
