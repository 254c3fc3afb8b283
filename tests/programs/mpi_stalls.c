// An MPI job that hangs, or only seems to, in the way that its argument names. Each rank prints
// "ready" just before. The comments in capitals mark lines that tests expect to be named.
#include "burn.h"

#include <mpi.h>
#include <pthread.h>

static int rank, value, sum;

static HOT void receive_first(void)
{
    MPI_Recv(&value, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE); // RECEIVES
    MPI_Send(&value, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD);
}

static HOT void send_first(void)
{
    MPI_Ssend(&value, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD);
    MPI_Recv(&value, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static HOT void poll_for_nothing(void)
{
    MPI_Request request;

    MPI_Irecv(&value, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD, &request);
    for (int done = 0; !done;)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
}

static HOT void take_other_collective(void)
{
    MUST(MPI_Barrier(MPI_COMM_WORLD)); // BARRIER
}

static HOT void sleep_for_ever(void)
{
    for (;;)
        sleep(1); // SLEEPS
}

static HOT void lock_twice(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

    MUST(pthread_mutex_lock(&lock));
    MUST(pthread_mutex_lock(&lock));
}

static HOT void compute_long(void)
{
    SPIN(LONG_MAX);
}

// Nothing but its counter tells this from a deadlock.
static HOT void ping_pong(void)
{
    for (long round = 0; round < LONG_MAX; round++) {
        if (rank == 0)
            MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(&value, 1, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1)
            MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
}

static HOT void only_barriers(void)
{
    for (long round = 0; round < LONG_MAX; round++)
        MPI_Barrier(MPI_COMM_WORLD);
}

static HOT void crash(void)
{
    *(volatile int *)(long)sum = 1; // CRASHES
}

int main(int argc, char **argv)
{
    enum { RANK_0 = 1, RANK_1 = 2 };
    static const struct {
        const char *name;
        unsigned ranks; // the others go on to the reduction
        void (*enter)(void);
    } states[] = {
        {"receive_first", RANK_0 | RANK_1, receive_first},
        {"send_first", RANK_0 | RANK_1, send_first},
        {"poll", RANK_0 | RANK_1, poll_for_nothing},
        {"mismatch", RANK_1, take_other_collective},
        {"sleep", RANK_1, sleep_for_ever},
        {"lock_twice", RANK_1, lock_twice},
        {"compute_long", RANK_1, compute_long},
        {"ping_pong", RANK_0 | RANK_1, ping_pong},
        {"only_barriers", RANK_0 | RANK_1, only_barriers},
        {"crash", RANK_1, crash},
    };

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    alarm(100); // in case the test is killed
    MPI_Barrier(MPI_COMM_WORLD);
    printf("ready %d %d\n", rank, (int)getpid());
    fflush(stdout);
    for (size_t i = 0; argc == 2 && i < sizeof states / sizeof *states; i++)
        if (strcmp(argv[1], states[i].name) == 0 && rank < 2 && states[i].ranks >> rank & 1)
            states[i].enter();
    MPI_Allreduce(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // REDUCES
    MPI_Finalize();
    return 0;
}
