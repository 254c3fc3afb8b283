// It has no build id, no unwind tables of its own and no index of any.
// A profiler must need none of them to place a sample.
// build: gcc -O2 -g -pthread -fno-asynchronous-unwind-tables $SRC -o $OUT -Wl,--build-id=none,--no-eh-frame-hdr
// exit: 0
// hot: in_main in_a_thread
#include "two_threads.h"
