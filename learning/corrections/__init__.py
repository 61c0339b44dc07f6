"""Learn corrections."""
