// An MPI job whose ranks behave as its first argument says. The second is the CPU time of one
// part of the work, in seconds.
#include "burn.h"

#include <mpi.h>
#include <signal.h>
#include <stdbool.h>

enum { STEPS = 5 };

static double seconds;

HOT static void common_work(void)
{
    BURN(seconds / STEPS); // COMMON
}

HOT static void extra_work(void)
{
    BURN(2 * seconds / STEPS); // EXTRA
}

HOT static void other_work(void)
{
    BURN(2 * seconds / STEPS); // OTHER
}

static void fail(const char *how)
{
    if (!strcmp(how, "crash"))
        raise(SIGSEGV);
    if (!strcmp(how, "abort"))
        MPI_Abort(MPI_COMM_WORLD, 7);
    if (!strcmp(how, "exit"))
        exit(7);
    if (!strcmp(how, "kill"))
        kill(0, SIGKILL);
}

int main(int argc, char **argv)
{
    int rank, size;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    const char *behaviour = argc > 1 ? argv[1] : "even";
    bool is_last = rank == size - 1;
    bool takes_turns = !strcmp(behaviour, "turns"), has_roles = !strcmp(behaviour, "roles");
    seconds = argc > 2 ? strtod(argv[2], NULL) : 0.1;

    for (int step = 0; step < STEPS; step++) {
        common_work();
        if (is_last && (!strcmp(behaviour, "uneven") || takes_turns || has_roles))
            extra_work();
        if (!is_last && has_roles)
            other_work();
        MPI_Barrier(MPI_COMM_WORLD); // WAIT
        if (!is_last && takes_turns)
            other_work();
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    }
    if (is_last)
        fail(behaviour);
    if (!strcmp(behaviour, "unfinalized"))
        return 0;
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d ranks\n", size);
    MPI_Finalize();
    return !strcmp(behaviour, "status") ? 7 : 0;
}
