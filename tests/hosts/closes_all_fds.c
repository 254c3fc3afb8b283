// Closes every descriptor above stderr, as daemons do, and reuses the numbers for its own files.
// A profiler must hold no low descriptor, leave the new ones alone, and still write its profile.
// build: gcc -O2 -g $SRC -o $OUT
// exit: 0
// hot: before_closing after_closing
#include "burn.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { FIRST = 3, LAST = 66 };

HOT void before_closing(void) { BURN(0.2); }
HOT void after_closing(void) { BURN(0.2); }

int main(void)
{
    before_closing();
    int first = open("/dev/null", O_RDONLY);
    CHECK(first == FIRST, "the first open returned %d", first);

    closefrom(FIRST);
    for (int fd = FIRST; fd <= LAST; fd++) {
        int got = memfd_create("data", 0);
        CHECK(got == fd, "expected descriptor %d and got %d", fd, got);
        CHECK(pwrite(fd, "data", 4, 0) == 4, "pwrite failed: %m");
    }
    after_closing();

    for (int fd = FIRST; fd <= LAST; fd++) {
        struct stat st;
        CHECK(fstat(fd, &st) == 0, "descriptor %d was closed", fd);
        CHECK(st.st_size == 4 && lseek(fd, 0, SEEK_CUR) == 0, "descriptor %d was read or written",
              fd);
    }
    return ok();
}
