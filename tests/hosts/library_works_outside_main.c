// A library works in its constructor and destructor, and starts a thread pool, as OpenBLAS does.
// A profiler must start before every other library, and finish after them.
// build: gcc -O2 -g -pthread -shared -fPIC -DLIBRARY $SRC -o $OUT.so && gcc -O2 -g -pthread $SRC -o $OUT $OUT.so
// exit: 0
// hot: library_constructor pool_thread library_destructor
// not: static (it needs the dynamic loader)
#include "host.h"

void join_pool(void);

#ifdef LIBRARY
static pthread_t pool;

HOT void *pool_thread(void *arg)
{
    WORK();
    return arg;
}

HOT __attribute__((constructor)) void library_constructor(void)
{
    WORK();
    pool = start_thread(pool_thread, NULL);
}

HOT __attribute__((destructor)) void library_destructor(void) { WORK(); }

void join_pool(void) { join(pool); }
#else
int main(void)
{
    join_pool();
    return ok();
}
#endif
