"""Checks, passes and code generation."""
