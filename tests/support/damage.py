"""Damage a text at random, mostly with pieces of itself, so that a parser gets past its first line."""

import re

ODD = [
    *"\0\t\r\n \"'\\<>[]():;,.^=#/-09é\x85\xa0\u0301\u2028\ufeff",
    "\\ud800",
    "\\u0000",
    "1e999",
    "9" * 5000,
]


def damaged(text, random, encoding="utf-8"):
    pieces = re.findall(random.choice([r"(?s).", r"\w+|\W", r".*\n|.+"]), text)
    for _ in range(random.choice([1, 1, 2, 3, 10])):
        start = random.randrange(len(pieces) + 1)
        new = random.choices(random.choice([ODD, pieces or ODD]), k=random.randrange(3))
        pieces[start : start + random.choice([0, 1, 1, 2, 20])] = new * random.choice([1, 1, 1, 40])
    data = bytearray("".join(pieces).encode(encoding, "replace"))
    if data and random.random() < 0.1:
        data[random.randrange(len(data))] = random.randrange(256)
    return bytes(data)
