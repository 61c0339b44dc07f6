"""What rules are written out as: a Python module, a 2009 tree, or English."""
