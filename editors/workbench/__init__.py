"""The workbench: a local server, and a page on which rules are edited beside their effect."""
