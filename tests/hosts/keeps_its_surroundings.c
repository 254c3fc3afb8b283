// Compares its environment, descriptors, limits, umask and name with what it was started with.
// A profiler must change none of them.
// build: gcc -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: between_looks
// not: emulated (/proc shows qemu's environment)
#include "host.h"
#include <sys/prctl.h>
#include <sys/stat.h>

HOT void between_looks(void) { WORK(); }

static void check_environment(void)
{
    static char initial[1 << 20];
    int fd = open("/proc/self/environ", O_RDONLY);
    ssize_t size = read(fd, initial, sizeof initial);
    char **entry = environ;

    MUST(close(fd));
    for (char *next = initial; next < initial + size; next += strlen(next) + 1, entry++)
        CHECK(*entry && !strcmp(*entry, next), "%s was changed", next);
    CHECK(!*entry, "%s was added", *entry);
}

static void check_surroundings(void)
{
    struct rlimit files;
    char name[16];

    check_environment();
    MUST(getrlimit(RLIMIT_NOFILE, &files));
    CHECK(files.rlim_cur == 200, "the descriptor limit is %lu", files.rlim_cur);
    for (int fd = 3; fd < 1024; fd++)
        CHECK(fcntl(fd, F_GETFD) == -1, "descriptor %d is open", fd);
    CHECK(umask(027) == 027, "the umask changed");
    MUST(prctl(PR_GET_NAME, name));
    CHECK(!strcmp(name, "keeps_its_surro"), "the name is %s", name);
}

int main(int argc, char **argv)
{
    if (argc == 1) {
        umask(027);
        MUST(setrlimit(RLIMIT_NOFILE, &(struct rlimit){200, 1024}));
        execl(argv[0], argv[0], "again", (char *)NULL);
        CHECK(0, "exec failed: %m");
    }
    check_surroundings();
    between_looks();
    check_surroundings();
    return ok();
}
