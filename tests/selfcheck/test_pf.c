/* Checks sampling: it spends a second on two known lines, and says what the profile must show. */
#include "job.h"

#include <stdio.h>

__attribute__((noinline)) static int heavy(void)
{
    return SPIN_HERE(CLOCK_THREAD_CPUTIME_ID, 0.75);
}

__attribute__((noinline)) static int light(void)
{
    return SPIN_HERE(CLOCK_THREAD_CPUTIME_ID, 0.25);
}

int main(void)
{
    int rank = job_start(), heavy_line = heavy(), light_line = light();

    printf("rank %d: with ENABLE_PROF=1, pc_hits_%d.txt has three times as many hits "
           "at test_pf.c:%d (heavy) as at test_pf.c:%d (light)\n",
           rank, rank, heavy_line, light_line);
    return job_end();
}
