// Built with GCC's AddressSanitizer, which wants to be the first library and stops all threads at
// exit. A profiler must share threads, signals and signal stacks with it.
// build: gcc -O2 -g -pthread -fsanitize=address,undefined $SRC -o $OUT
// exit: 0
// hot: in_main in_a_thread
// not: static (sanitizers cannot be)
// not: emulated (sanitizers need the real address space)
#include "two_threads.h"
