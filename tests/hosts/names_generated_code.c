// Runs code from anonymous memory, and names it in /tmp/perf-PID.map, as JIT compilers do.
// A profiler must take the name from there.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: jitted_loop
#include "host.h"

static char map_path[32];

// Position-independent, so that a copy runs anywhere.
HOT __attribute__((section("model"))) void loop(void) { SPIN(1000000); }

static int generate_and_run(void)
{
    extern char __start_model[], __stop_model[];
    size_t size = __stop_model - __start_model;
    char *code = memcpy(map_pages(size, PROT_READ | PROT_WRITE), __start_model, size);

    MUST(mprotect(code, size, PROT_READ | PROT_EXEC));
    __builtin___clear_cache(code, code + size);
    snprintf(map_path, sizeof map_path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(map_path, "w");
    CHECK(map && fprintf(map, "%lx %zx jitted_loop\n", (long)code, size) > 0, "no map: %m");
    MUST(fclose(map));
    for (long long end = thread_cpu_ns() + 80000000; thread_cpu_ns() < end;)
        ((void (*)(void))code)();
    return 0;
}

int main(void)
{
    pid_t child = start_child(generate_and_run);

    expect_ending(child, 0);
    snprintf(map_path, sizeof map_path, "/tmp/perf-%d.map", child);
    MUST(unlink(map_path));
    return ok();
}
