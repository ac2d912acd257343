!> Prints the cause of an error, and stops. Its `status` keeps an optimiser from dropping the call.
subroutine parlcg_fortran_stop(message, length, status) bind(c)
    use, intrinsic :: iso_c_binding
    implicit none
    character(kind=c_char), intent(in) :: message(*)
    integer(c_size_t), value :: length
    integer(c_int32_t), intent(out) :: status
    interface
        subroutine complain(message, length) bind(c, name="parlcg_pure_complain")
            import
            character(kind=c_char), intent(in) :: message(*)
            integer(c_size_t), value :: length
        end subroutine
    end interface

    call complain(message, length)
    status = 1
    error stop 1
end subroutine
