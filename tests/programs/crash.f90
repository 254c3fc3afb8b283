! Writes through a null pointer, under libgfortran's own handler.
program crash
  implicit none
  integer, pointer, volatile :: cell => null()

  cell = 1 ! SEGV
  print *, cell
end program crash
