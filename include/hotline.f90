! hotline's API for Fortran; hotline.h describes the calls. Compile this file with your program, as
! module files differ between compilers. There is nothing to link.
module hotline
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: hotline_pause, hotline_resume, hotline_region_begin, hotline_region_end, hotline_dump

  integer(c_int), parameter :: question = int(z'686f746c', c_int)  ! HOTLINE_QUESTION_
  integer, parameter :: pause_call = 1, resume_call = 2, begin_call = 3, end_call = 4, dump_call = 5
  integer, parameter :: longest_name = 255

  ! 0 at first, then -1 or the address of the library's table. Racing threads store the same value.
  integer(c_long), volatile :: answer = 0

  interface
    integer(c_long) function fpathconf(fd, name) bind(c)
      import :: c_int, c_long
      integer(c_int), value :: fd, name
    end function
  end interface

  abstract interface
    subroutine plain_call() bind(c)
    end subroutine

    subroutine named_call(name) bind(c)
      import :: c_char
      character(kind=c_char), intent(in) :: name(*)
    end subroutine
  end interface

contains

  recursive logical function found()
    if (answer == 0) answer = fpathconf(-1_c_int, question)
    found = answer > 0
  end function

  recursive type(c_funptr) function table_entry(which)
    integer, intent(in) :: which
    type(c_funptr), pointer :: table(:)
    call c_f_pointer(transfer(answer, c_null_ptr), table, [which])
    table_entry = table(which)
  end function

  recursive subroutine make_call(which)
    integer, intent(in) :: which
    procedure(plain_call), pointer :: run
    if (.not. found()) return
    call c_f_procpointer(table_entry(which), run)
    call run()
  end subroutine

  recursive subroutine hotline_pause()
    call make_call(pause_call)
  end subroutine

  recursive subroutine hotline_resume()
    call make_call(resume_call)
  end subroutine

  ! Trailing blanks are not part of the name.
  recursive subroutine hotline_region_begin(name)
    character(*), intent(in) :: name
    character(longest_name + 1, c_char) :: terminated
    procedure(named_call), pointer :: run
    integer :: length
    if (.not. found()) return
    length = min(len_trim(name), longest_name)
    terminated(:length) = name(:length)
    terminated(length + 1:length + 1) = c_null_char
    call c_f_procpointer(table_entry(begin_call), run)
    call run(terminated)
  end subroutine

  recursive subroutine hotline_region_end()
    call make_call(end_call)
  end subroutine

  recursive subroutine hotline_dump()
    call make_call(dump_call)
  end subroutine

end module
