#!/usr/bin/env python3
"""usage: plant_hits.py BINARY PROFILE < ADDRESSES

Writes a raw profile with one hit at each hexadecimal address, for any CPU and without a run."""

import os
import re
import struct
import subprocess
import sys

PROCESS, MODULE, THREAD, FRAME, COUNT = 1, 3, 4, 5, 6
HEADER_SIZE, PERIOD_NS, EXITED, PRIMARY, EXECUTABLE = 64, 4_000_000, 1, 2, 1
records = bytearray()


def add(kind: int, layout: str, *fields: object, tail: bytes = b"") -> int:
    """Returns the reference to the record."""
    reference = (HEADER_SIZE + len(records)) // 8
    content = struct.pack("<" + layout, *fields) + tail
    content += bytes(-(len(content) + 4) % 8)
    records.extend(struct.pack("<I", (len(content) + 4) // 8 << 8 | kind) + content)
    return reference


def main(binary: str, profile: str) -> None:
    addresses = [int(word, 16) for word in sys.stdin.read().split()]
    notes = subprocess.run(["eu-readelf", "-n", binary], capture_output=True, text=True).stdout
    build_id = bytes.fromhex("".join(re.findall(r"Build ID: (\w+)", notes)))
    with open(binary, "rb") as file:
        machine = struct.unpack_from("<H", file.read(20), 18)[0]
    status, cpu_ns = os.stat(binary), len(addresses) * PERIOD_NS

    process = add(PROCESS, "9I14Q", PRIMARY, 0, 0, 4711, 1, EXITED, 0, machine, 1,
                  1, 0, cpu_ns, cpu_ns, 0, 0, PERIOD_NS, *[0] * 7)
    add(MODULE, "HBB32sQQ", 1, EXECUTABLE, len(build_id), build_id, status.st_size,
        status.st_mtime_ns, tail=os.fsencode(os.path.abspath(binary)) + b"\0")
    thread = add(THREAD, "3I3Q32s", process, 0, 4711, 0, 0, cpu_ns, b"")
    for address in addresses:
        frame = add(FRAME, "IQ", 0, 1 << 48 | address)
        add(COUNT, "3I2Q", thread, frame, 0, 1, PERIOD_NS)
    with open(profile, "wb") as output:
        output.write(struct.pack("<8sII3Q24x", b"HOTLINE\n", 1, 0, HEADER_SIZE + len(records), 0, 1))
        output.write(records)


main(*sys.argv[1:])
