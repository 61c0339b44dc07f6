"""Run rules on a table of tokens."""
