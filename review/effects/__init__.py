"""What rules do to a corpus, worked out once for the report and the workbench."""
