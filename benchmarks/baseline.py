"""The baseline: read the tag and text of every token with lxml, clear each element, and write nothing."""

import sys

from lxml import etree

attribute, *paths = sys.argv[1:]
for path in paths:
    for _, element in etree.iterparse(path, tag=("{*}w", "{*}c", "{*}pc")):
        token = element.get(attribute), element.text
        element.clear()
