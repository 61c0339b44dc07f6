"""The base taggers, the year tagger and the ALT selector."""
