! Two OpenMP threads spend their time in inner, which outer calls.
module layers
  implicit none
contains
  subroutine inner(x)
    double precision, intent(inout) :: x
    integer :: i
    do i = 1, 15000000; x = x * 0.999d0 + 1 / x; end do ! HOT
  end subroutine

  subroutine outer(x)
    double precision, intent(inout) :: x
    call inner(x)
    if (x < 0) print *, x
  end subroutine
end module

program main
  use layers
  implicit none
  double precision :: x
  !$omp parallel num_threads(2) private(x)
  x = 1 + command_argument_count()
  call outer(x)
  !$omp end parallel
end program
