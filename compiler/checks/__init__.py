"""The errors and warnings of a rule file."""
