// An MPI job whose profile is known, for the page and the exports. Each rank spends 0.2 s in
// early() and then, under descend(), 0.1 s + 0.3 s * rank in late(), which is inlined. It ends with
// 0.1 s in a second thread and a sleep. An argument scales the time of late().
#include "burn.h"

#include <hotline.h>
#include <mpi.h>
#include <pthread.h>

HOT static void early(void)
{
    BURN(0.2); // the early line
}

__attribute__((always_inline)) static inline void late(double seconds)
{
    BURN(seconds); // the late line
}

HOT static void descend(int depth, double seconds) // NOLINT(misc-no-recursion)
{
    if (depth)
        descend(depth - 1, seconds);
    else
        late(seconds);
    __asm__ volatile(""); // no tail call
}

HOT static void *helper(void *unused)
{
    BURN(0.1);
    return unused;
}

HOT static void rest(void)
{
    MUST(usleep(200000));
}

static double scale_of(int argc, char **argv)
{
    if (argc < 2)
        return 1;
    return atof(argv[1]);
}

int main(int argc, char **argv)
{
    int rank;
    pthread_t thread;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    hotline_region_begin("first");
    early();
    hotline_region_end();
    hotline_region_begin("second");
    descend(3, (0.1 + 0.3 * rank) * scale_of(argc, argv));
    hotline_region_begin("meeting");
    MPI_Barrier(MPI_COMM_WORLD); // the waiting line
    hotline_region_end();
    hotline_region_end();
    MUST(pthread_create(&thread, NULL, helper, NULL));
    MUST(pthread_join(thread, NULL));
    rest();
    return MPI_Finalize();
}
