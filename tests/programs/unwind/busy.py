"""Goes through the interpreter, its extension modules and their libraries."""

import decimal
import hashlib
import json
import zlib


def nested(levels: int) -> object:
    if levels:
        return list(map(nested, [levels - 1]))
    return sorted((json.loads(json.dumps({"a": [i] * 9})) for i in range(300)), key=str)


for _ in range(200):
    nested(10)
    hashlib.sha256(b"x" * 50000).digest()
    zlib.compress(b"abc" * 9999)
    decimal.Decimal(2).sqrt()
