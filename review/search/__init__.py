"""Find tokens by a rule's condition."""
