"""A small Slovene example, which `metatag demo` merges."""
