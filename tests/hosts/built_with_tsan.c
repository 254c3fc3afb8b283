// Built with ThreadSanitizer, which holds signals back until the next library call.
// A profiler must get its own at once, and must cause no report.
// build: gcc -O2 -g -pthread -fsanitize=thread $SRC -o $OUT
// exit: 0
// hot: in_main in_a_thread
// not: static (sanitizers cannot be)
// not: emulated (sanitizers need the real address space)
#include "two_threads.h"
