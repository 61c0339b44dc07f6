"""Learn weighted rules."""
