"""Transformation-based learning, of choices and of corrections."""
