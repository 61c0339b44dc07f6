"""Choose the questions that are most worth a person's time, word them, and score against the answers."""
