!> Prints the cause of an error, and stops. Its `status` keeps an optimiser from dropping the call.
subroutine parlcg_fortran_stop(message, length, status) bind(c)
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: error_unit
    implicit none
    character(kind=c_char), intent(in) :: message(*)
    integer(c_size_t), value :: length
    integer(c_int32_t), intent(out) :: status

    write (error_unit, "(*(a))", iostat=status) "parlcg: ", message(:length)
    flush (error_unit)
    error stop 1
end subroutine
