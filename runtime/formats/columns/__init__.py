"""Files with a token on each line."""
