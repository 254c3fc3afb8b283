// Replaces the pages of its code with an anonymous copy, as programs that want huge pages do.
// A profiler must still know whose code it is.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: on_anonymous_pages
#include "host.h"

HOT void on_anonymous_pages(void) { WORK(); }

int main(void)
{
    extern char __executable_start[], etext[];
    size_t page = sysconf(_SC_PAGESIZE),
           size = (etext - __executable_start + page - 1) / page * page;
    void *copy = memcpy(map_pages(size, PROT_READ | PROT_WRITE), __executable_start, size);

    MUST(mprotect(copy, size, PROT_READ | PROT_EXEC));
    CHECK(mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, __executable_start) != MAP_FAILED,
          "mremap failed: %m");
    on_anonymous_pages();
    return ok();
}
