"""Run compiled rules on corpora."""
