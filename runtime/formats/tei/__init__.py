"""Tokens in XML."""
