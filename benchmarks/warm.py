"""Record the time and peak memory of a command's Python function in several folders, after a first call.

`run` only calls the function and prints its result. What the command line sets up, such as rarer garbage
collection, is left out, since a Python caller does not get it.
"""

import json
import os
import sys
import time
from pathlib import Path
from resource import RUSAGE_SELF, getrusage

from metatag.cli.main import command_parser

record, line, *folders = sys.argv[1:]
name, *arguments = line.split()
args = command_parser(name).parse_args(arguments)


def call() -> float:
    start = time.process_time()
    args.run(args)
    return time.process_time() - start


os.chdir(folders[0])
call()
results = []
for folder in folders:
    os.chdir(folder)
    seconds = call()
    if seconds < 1:
        seconds = min(seconds, call(), call())
    results.append((seconds, getrusage(RUSAGE_SELF).ru_maxrss / 1000))
Path(record).write_text(json.dumps(results))
