"""Choose among the `<ALT>` readings of a HAREM alignment file."""
