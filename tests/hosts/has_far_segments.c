// Keeps code in a second, distant segment, and uses a library that was linked for a fixed address.
// A profiler must not assume that a module starts at 0, or has one piece of code.
// build: gcc -O2 -g -shared -fPIC -DLIBRARY $SRC -o $OUT.so -Wl,-Ttext-segment=0x30000000,--section-start=.far=0x30400000 && gcc -O2 -g $SRC -o $OUT $OUT.so -Wl,--section-start=.far=0x2000000
// exit: 0
// hot: far_in_program near_in_library far_in_library
// not: static (it needs the dynamic loader)
#include "host.h"

#define FAR HOT __attribute__((section(".far")))

void near_in_library(void);
void far_in_library(void);

#ifdef LIBRARY
HOT void near_in_library(void) { WORK(); }
FAR void far_in_library(void) { WORK(); }
#else
FAR void far_in_program(void) { WORK(); }

int main(void)
{
    far_in_program();
    near_in_library();
    far_in_library();
    return ok();
}
#endif
