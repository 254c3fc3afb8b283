// Built with -pg, so that libc itself takes SIGPROF, past any wrapper, and gives it back at exit.
// A profiler must go on sampling, and must not be killed by either timer.
// build: gcc -O2 -g -pthread -pg $SRC -o $OUT
// exit: 0
// hot: in_main in_a_thread
#include "two_threads.h"
