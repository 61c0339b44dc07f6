"""Rules against a corpus: scores, explanations, differences and the report."""
