"""Learn rules from gold tags."""
