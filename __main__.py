"""`python -m metatag`, for where the installed command is not on the path."""

import sys

from .cli.main import main

if __name__ == "__main__":
    sys.exit(main())
