// Runs itself as an argument of the dynamic loader, so that /proc/self/exe is not the program.
// A profiler must find the program's file all the same.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: under_the_loader
// not: static (it needs the dynamic loader)
// not: emulated (the loader's path is the guest's)
#include "host.h"
#include <sys/auxv.h>

HOT void under_the_loader(void) { WORK(); }

int main(int argc, char **argv)
{
    Dl_info loader;

    if (argc > 1) {
        under_the_loader();
        return ok();
    }
    CHECK(dladdr((void *)getauxval(AT_BASE), &loader), "there is no loader");
    execl(loader.dli_fname, loader.dli_fname, argv[0], "again", (char *)NULL);
    CHECK(0, "exec failed: %m");
}
