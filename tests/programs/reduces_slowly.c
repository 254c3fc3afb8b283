/* Spends its time in a reduction operator of its own, which MPI calls back. */
#include "burn.h"

#include <mpi.h>

HOT static void add_slowly(void *in, void *in_out, int *count, MPI_Datatype *type)
{
    (void)count;
    (void)type;
    BURN(0.3);
    *(int *)in_out += *(int *)in;
}

int main(int argc, char **argv)
{
    int one = 1, total = 1;
    MPI_Op add;

    MPI_Init(&argc, &argv);
    MPI_Op_create(add_slowly, 1, &add);
    MPI_Reduce_local(&one, &total, 1, MPI_INT, add);
    MPI_Finalize();
    return total != 2;
}
