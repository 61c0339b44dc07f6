"""Learn a tree in the format of 2009."""
