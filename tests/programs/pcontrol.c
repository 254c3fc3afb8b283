// Turns profiling off and on through MPI_Pcontrol.
#include "burn.h"
#include <mpi.h>

HOT void while_paused(void)
{
    BURN(0.1);
}
HOT void while_resumed(void)
{
    BURN(0.1);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Pcontrol(0);
    while_paused();
    MPI_Pcontrol(1);
    while_resumed();
    MPI_Pcontrol(2);
    return MPI_Finalize();
}
