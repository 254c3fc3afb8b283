! Rank 0 waits for rank 1 in four MPI calls, through the binding that -DBINDING=1..3 picks.
program waits
#if BINDING == 3
  use mpi_f08
  implicit none
  type(MPI_Request) :: request
#elif BINDING == 2
  use mpi
  implicit none
  integer :: request
#else
  implicit none
  include 'mpif.h'
  integer :: request
#endif
  integer :: rank, total, error

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call linger()
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call linger()
  call MPI_Allreduce(rank, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
  call linger()
  call MPI_Bcast(total, 1, MPI_INTEGER, 1, MPI_COMM_WORLD, error)
  call linger()
  call MPI_Ibarrier(MPI_COMM_WORLD, request, error)
  call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  call MPI_Finalize(error)

contains

  subroutine linger()
    real :: start, now
    call cpu_time(start)
    now = start
    do while (rank == 1 .and. now < start + 0.12)
      call cpu_time(now)
    end do
  end subroutine
end program
