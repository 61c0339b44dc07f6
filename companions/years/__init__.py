"""Tell years from other numbers in tagged text."""
