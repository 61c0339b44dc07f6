"""What a person answered about single tokens: the file, its checks, and its place in the text."""
