"""The base taggers, the year tagger, the ALT selector and the spaCy component."""
