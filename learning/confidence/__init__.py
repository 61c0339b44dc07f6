"""Learn `CONFIDENCE` lines, which say how likely each merged value is to be right."""
