/* Lets one source make a serial program and, with WITH_MPI, an MPI program. */
#ifndef JOB_H
#define JOB_H

#include <time.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

/* Returns the rank. */
static inline int job_start(void)
{
    int rank = 0;
#ifdef WITH_MPI
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
#endif
    return rank;
}

static inline int job_end(void)
{
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return 0;
}

static inline double seconds_on(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Spins until CLOCK has moved on by SECONDS, all on the caller's line, and is that line's number.
 */
#define SPIN_HERE(clock, seconds)                                                                  \
    ({                                                                                             \
        for (double end = seconds_on(clock) + (seconds); seconds_on(clock) < end;)                 \
            for (volatile int i = 0; i < 1000000; i++)                                             \
                continue;                                                                          \
        __LINE__;                                                                                  \
    })

#endif
