// Leaves its verdict in stdio's buffer, and keeps a pipe to a child that it waits for in its last
// exit handler. A profiler must not hold the pipe, nor get between exit and the flush.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: in_stream_writer
// not: emulated (exec leaves the emulator)
#include "host.h"

static FILE *to_child;

HOT ssize_t in_stream_writer(void *cookie, const char *bytes, size_t size)
{
    (void)cookie;
    WORK();
    return write(STDOUT_FILENO, bytes, size);
}

__attribute__((destructor)) static void close_pipe(void) { MUST(pclose(to_child)); }

int main(void)
{
    to_child = popen("cat", "w");
    fputs("ok\n", fopencookie(NULL, "w", (cookie_io_functions_t){.write = in_stream_writer}));
    return 0;
}
