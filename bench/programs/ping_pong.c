// Prints the time, in seconds, that a short message takes from rank 0 to rank 1.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 15, ROUNDS_PER_LOOK = 16 };

// A batch spans several samples, so its time includes their cost.
static const double batch_seconds = 0.04;

static int ascending(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;

    return (first > second) - (first < second);
}

static double time_batch(int rank)
{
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
    double times[BATCHES];
    int rank;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int batch = 0; batch < BATCHES; batch++)
        times[batch] = time_batch(rank);
    qsort(times, BATCHES, sizeof *times, ascending);
    if (rank == 0)
        printf("%.6g\n", times[BATCHES / 2]);
    MPI_Finalize();
    return 0;
}
