"""What a tag says, and what a correction makes of it."""
