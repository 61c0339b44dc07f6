"""The rule language: its grammar, AST, parser, printer and diagnostics."""
