// Linked by lld for 2 MB pages, so that addresses and file offsets drift apart.
// A profiler must not take one for the other.
// build: gcc -O2 -g -pthread -fuse-ld=lld $SRC -o $OUT -Wl,-z,max-page-size=0x200000,--no-rosegment
// exit: 0
// hot: in_main in_a_thread
// not: emulated (the cross compiler does not find lld)
#include "two_threads.h"
