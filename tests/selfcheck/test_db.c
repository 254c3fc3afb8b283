/* Checks dumps: it stays in one function for a minute, or for as many seconds as it is told. */
#include "job.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((noinline)) static void stuck(double seconds)
{
    SPIN_HERE(CLOCK_MONOTONIC, seconds);
}

int main(int argc, char **argv)
{
    int rank = job_start();

    printf(
        "rank %d: `kill -USR1 %d` prints an address, and `kill -USR2 %d` stuck, called by main\n",
        rank, getpid(), getpid());
    fflush(stdout);
    stuck(argc > 1 ? atof(argv[1]) : 60);
    return job_end();
}
