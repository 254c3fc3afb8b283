// MPI and OpenMP in C, and in C++ too. With an argument it does not call MPI_Finalize.
#include "burn.h"

#include <mpi.h>
#include <omp.h>

HOT static void main_work(void)
{
    BURN(0.05); // MAIN
}

HOT static void worker_work(void)
{
    BURN(0.05); // WORKER
}

int main(int argc, char **argv)
{
    int provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0)
        main_work();
    else
        worker_work();
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc == 1)
        MPI_Finalize();
    return 0;
}
