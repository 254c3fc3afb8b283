! Uses hotline's Fortran module: five visits to a region, and work while paused.
program regions
  use hotline
  implicit none
  character(20) :: name = 'sweep'
  integer :: i

  do i = 1, 5
    call hotline_region_begin(name)
    call work(0.02)
    call hotline_region_end()
  end do
  call hotline_pause()
  call hotline_region_begin('unseen')
  call work(0.1)
  call hotline_region_end()
  call hotline_resume()
  print '(a)', 'ok'
contains
  subroutine work(seconds)
    real, intent(in) :: seconds
    real :: start, now
    real, volatile :: x
    integer :: j
    call cpu_time(start)
    now = start
    do while (now < start + seconds)
      do j = 1, 100000
        x = j
      end do
      call cpu_time(now)
    end do
  end subroutine
end program
