"""What rules can ask of a token."""
