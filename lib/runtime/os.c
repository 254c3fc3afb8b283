#include "runtime/os.h"

#include "runtime/sys.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

hl_signals hl_signals_of(const sigset_t *set)
{
    hl_signals signals;

    memcpy(&signals, set, sizeof signals);
    return signals;
}

void hl_store_signals(sigset_t *set, hl_signals signals)
{
    memcpy(set, &signals, sizeof signals);
}

hl_signals hl_mask_signals(int how, hl_signals signals)
{
    hl_signals old = 0;

    HL_SYS(rt_sigprocmask, how, &signals, &old, sizeof signals);
    return old;
}

void *hl_map_memory(size_t size)
{
    long address = HL_SYS(mmap, 0, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (address < 0)
        return NULL;
    /* Only what is touched should count: one huge page would be the whole memory budget. */
    HL_SYS(madvise, address, size, MADV_NOHUGEPAGE);
    return (void *)address;
}

void hl_unmap_memory(void *memory, size_t size)
{
    HL_SYS(munmap, memory, size);
}

uint64_t hl_thread_cpu_ns(int tid)
{
    enum { PER_THREAD_SCHEDULER_CLOCK = 6 };
    clockid_t clock = (clockid_t)(~(unsigned)tid << 3 | PER_THREAD_SCHEDULER_CLOCK);
    struct timespec time = {0};

    HL_SYS(clock_gettime, clock, &time);
    return hl_timespec_ns(time);
}

void hl_sleep_ns(uint64_t nanoseconds)
{
    struct timespec time = hl_timespec_of(nanoseconds);

    HL_SYS(nanosleep, &time);
}

long hl_read_start_of(const char *path, void *bytes, size_t size)
{
    long fd = HL_SYS(openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    long count = fd < 0 ? fd : HL_SYS(read, fd, bytes, size - 1);

    if (fd >= 0)
        HL_SYS(close, fd);
    ((char *)bytes)[count > 0 ? count : 0] = '\0';
    return count;
}

long hl_write_fully(long fd, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        long count = HL_SYS(write, fd, (const char *)bytes + done, size - done);
        if (count <= 0)
            return count ? count : -EIO;
        done += (size_t)count;
    }
    return 0;
}

void hl_close_from(unsigned first)
{
    enum { MOST_TO_TRY = 65536 };
    struct rlimit limit = {0};

    if (HL_SYS(close_range, first, ~0U) == 0)
        return;
    HL_SYS(prlimit64, 0, RLIMIT_NOFILE, NULL, &limit);
    for (unsigned fd = first; fd < limit.rlim_cur && fd < MOST_TO_TRY; fd++)
        HL_SYS(close, fd);
}
