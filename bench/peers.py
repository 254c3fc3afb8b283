"""The other profilers, set up to do hotline's job as fast as they can: whole stacks, same rate."""

import time

from harness import Command

CLOCK_MONOTONIC_COARSE = 6
TICKS_PER_SECOND = round(1 / time.clock_getres(CLOCK_MONOTONIC_COARSE))

# Without these options perf spends a second on BPF events, and more on copying binaries.
PERF_RECORD: Command = ["perf", "record", "--quiet", "--event", "cpu-clock", "--freq",
                        TICKS_PER_SECOND, "--call-graph", "dwarf", "--no-bpf-event",
                        "--no-buildid", "--no-buildid-cache", "--output", "perf.data"]
GPERFTOOLS = {"LD_PRELOAD": "libprofiler.so.0", "CPUPROFILE": "gperftools.prof",
              "CPUPROFILE_FREQUENCY": str(TICKS_PER_SECOND)}
