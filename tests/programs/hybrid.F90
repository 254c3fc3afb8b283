! MPI and OpenMP in Fortran. Define USE_MPI or USE_MPI_F08, or neither for mpif.h.
! With an argument it does not call MPI_Finalize.
program hybrid
#if defined(USE_MPI_F08)
  use mpi_f08
#elif defined(USE_MPI)
  use mpi
#endif
  use omp_lib
  implicit none
#if !defined(USE_MPI_F08) && !defined(USE_MPI)
  include 'mpif.h'
#endif
  integer, parameter :: rounds = 30000000
  integer :: status, i
  real(8), volatile :: x

  call MPI_Init(status)
  !$omp parallel num_threads(2) private(i, x)
  x = 1
  if (omp_get_thread_num() == 0) then
    do i = 1, rounds; x = x * 0.5 + 1; end do ! MAIN
  else
    do i = 1, rounds; x = x * 0.25 + 2; end do ! WORKER
  end if
  !$omp end parallel
  call MPI_Barrier(MPI_COMM_WORLD, status)
  if (command_argument_count() == 0) call MPI_Finalize(status)
end program
