// Built with Clang's AddressSanitizer, whose interceptors lie in the executable.
// A profiler must not call them before they are ready, nor define them twice.
// build: clang -O2 -g -pthread -fsanitize=address $SRC -o $OUT
// exit: 0
// hot: in_main in_a_thread
// not: static (sanitizers cannot be)
// not: emulated (sanitizers need the real address space)
#include "two_threads.h"
