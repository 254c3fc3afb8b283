// Times a short message from rank 0 to rank 1, in pairs of batches: one as it is, and one with
// SIGPROF held back, so that no sample is taken. Prints the seconds of the first kind, and their
// ratio to the second. Both are medians.
#include <mpi.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAIRS = 51, ROUNDS_PER_LOOK = 16 };

// A batch spans several samples, so its time includes their cost.
static const double batch_seconds = 0.02;

static int ascending(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;

    return (first > second) - (first < second);
}

static double median(double *values)
{
    qsort(values, PAIRS, sizeof *values, ascending);
    return values[PAIRS / 2];
}

// The call is raw, as hotline goes on sampling under a mask that is set through libc.
static double time_batch(int rank, int mask_change)
{
    syscall(SYS_rt_sigprocmask, mask_change, &(uint64_t){1 << (SIGPROF - 1)}, NULL,
            sizeof(uint64_t));
    double start = MPI_Wtime();
    int rounds = 0;

    for (int goes_on = 1; goes_on; rounds++) {
        if (rank == 0) {
            goes_on = rounds % ROUNDS_PER_LOOK || MPI_Wtime() < start + batch_seconds;
            MPI_Send(&goes_on, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        }
        MPI_Recv(&goes_on, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1)
            MPI_Send(&goes_on, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    return (MPI_Wtime() - start) / (2 * rounds);
}

int main(int argc, char **argv)
{
    double times[PAIRS], ratios[PAIRS];
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int pair = 0; pair < PAIRS; pair++) {
        double unsampled = time_batch(rank, SIG_BLOCK);
        times[pair] = time_batch(rank, SIG_UNBLOCK);
        ratios[pair] = times[pair] / unsampled;
    }
    if (rank == 0)
        printf("%.6g %.6g\n", median(times), median(ratios));
    MPI_Finalize();
    return 0;
}
