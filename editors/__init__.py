"""Where people edit rules."""
