"""What can be proved about rules."""
