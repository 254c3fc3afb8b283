// Takes 30,000 page faults on one line and 10,000 on another, then spends time in a system call.
#include "burn.h"
#include <fcntl.h>
#include <sys/mman.h>

static volatile char *fresh_pages(long count)
{
    char *pages = mmap(NULL, count * getpagesize(), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    CHECK(pages != MAP_FAILED, "mmap failed: %m");
    madvise(pages, count * getpagesize(), MADV_NOHUGEPAGE);
    return pages;
}

HOT void touch_many(volatile char *pages, long size)
{
    for (long i = 0; i < 30000; i++)
        pages[i * size] = 1; // MANY
}

HOT void touch_few(volatile char *pages, long size)
{
    for (long i = 0; i < 10000; i++)
        pages[i * size] = 2;
}

HOT void read_zeros(void)
{
    static char buffer[1 << 20];
    int fd = open("/dev/zero", O_RDONLY);

    for (long long end = thread_cpu_ns() + 200000000; thread_cpu_ns() < end;)
        CHECK(read(fd, buffer, sizeof buffer) > 0, "read failed: %m");
}

int main(void)
{
    touch_many(fresh_pages(30000), getpagesize());
    touch_few(fresh_pages(10000), getpagesize());
    read_zeros();
    return ok();
}
