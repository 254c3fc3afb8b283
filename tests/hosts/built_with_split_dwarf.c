// Its debug information lies in a .dwo file.
// A profiler must name its functions.
// build: gcc -O2 -g -pthread -gsplit-dwarf -c $SRC -o $OUT.o && gcc -pthread $OUT.o -o $OUT
// exit: 0
// hot: in_main in_a_thread
#include "two_threads.h"
