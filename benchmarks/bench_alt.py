"""The time and memory of `alt` on generated blocks of two readings."""

from pathlib import Path
from tempfile import TemporaryDirectory

from harness import METATAG, measure

BLOCK = """<EM>Lisboa</EM> ---> [<EM>Lisboa</EM>]:[Correcto]
<ALT>
<ALT1>
<ESPURIO>Governo {0}</ESPURIO> ---> [<EM>Governo {0}</EM>]:[Espúrio]
</ALT1>
<ALT2>
<EM>Governo {0}</EM> ---> [<EM>Governo {0}</EM>]:[Correcto]
</ALT2>
</ALT>
"""

with TemporaryDirectory() as scratch:
    source = Path(scratch, "alignments.txt")
    print("| Case | Time | Memory |\n|---|---|---|")
    for blocks in (5_000, 50_000):
        source.write_text("".join(map(BLOCK.format, range(blocks))), "iso-8859-1")
        run = measure([METATAG, "alt", source, "-o", Path(scratch, "out")])
        print(f"| `alt`, {blocks:,} blocks | {run.seconds:.2f} s | {run.megabytes:.0f} MB |")
