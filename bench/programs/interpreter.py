"""Keeps many parts of CPython busy for as many seconds as it is told."""

import ast
import json
import re
import sys
import time
from pathlib import Path

source = Path(json.decoder.__file__).read_text()
start = time.monotonic()
while time.monotonic() < start + float(sys.argv[1]):
    words = sorted(re.findall(r"\w+", ast.dump(ast.parse(source))))
    json.loads(json.dumps({word: [len(word) ** 40, word.upper()] for word in words}))
print(f"Loop time of {time.monotonic() - start}")
print(Path("/proc/self/status").read_text())
