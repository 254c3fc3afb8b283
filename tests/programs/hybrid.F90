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
  integer, parameter :: rounds = 12000000 ! a thread that reads its clock often dodges ticks
  real(8), parameter :: seconds = 0.05
  integer :: status, i
  real(8) :: start
  real(8), volatile :: x

  call MPI_Init(status)
  !$omp parallel num_threads(2) private(i, x, start)
  x = 1
  start = thread_seconds()
  do while (thread_seconds() < start + seconds)
    if (omp_get_thread_num() == 0) then
      do i = 1, rounds; x = x * 0.5 + 1; end do ! MAIN
    else
      do i = 1, rounds; x = x * 0.25 + 2; end do ! WORKER
    end if
  end do
  !$omp end parallel
  call MPI_Barrier(MPI_COMM_WORLD, status)
  if (command_argument_count() == 0) call MPI_Finalize(status)
contains
  real(8) function thread_seconds()
    use iso_c_binding
    interface
      subroutine clock_gettime(clock, time) bind(c)
        import c_int, c_long
        integer(c_int), value :: clock
        integer(c_long) :: time(2)
      end subroutine
    end interface
    integer(c_int), parameter :: thread_cpu_clock = 3
    integer(c_long) :: time(2)

    call clock_gettime(thread_cpu_clock, time)
    thread_seconds = time(1) + time(2) * 1d-9
  end function
end program
