"""The base taggers, for those who have a gold corpus and no taggers to merge."""
