!> How a call reports, as `allocate` does: through `stat` and `errmsg`, or else by stopping.
module parlcg_errors
    use, intrinsic :: iso_fortran_env, only: int8, int16, int32, int64
    use parlcg_c
    use parlcg_pure
    implicit none
    private
    public :: report, refuse, is_whole, is_integer, are_ids, c_text

contains

    !> Reports the status of a call to the C library.
    pure subroutine report(status, stat, errmsg)
        integer(c_int32_t), intent(in) :: status
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        character(1000, c_char) :: message

        if (present(stat)) call set(stat, status)
        if (status == PARLCG_OK) return
        call c_last_error(message, len(message, c_size_t))
        call fail(trim(message), present(stat), errmsg)
    end subroutine

    pure subroutine refuse(message, stat, errmsg)
        character(*), intent(in) :: message
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        if (present(stat)) call set(stat, PARLCG_BAD_ARGUMENT)
        call fail(message, present(stat), errmsg)
    end subroutine

    !> `stat` may be of any integer kind, since a flag can change the default one.
    pure subroutine set(stat, status)
        class(*), intent(inout) :: stat
        integer(c_int32_t), intent(in) :: status

        select type (stat)
        type is (integer(int8))
            stat = int(status, int8)
        type is (integer(int16))
            stat = int(status, int16)
        type is (integer(int32))
            stat = status
        type is (integer(int64))
            stat = status
        class default
            call fail("stat must be an integer", .false.)
        end select
    end subroutine

    pure subroutine fail(message, is_handled, errmsg)
        character(*), intent(in) :: message
        logical, intent(in) :: is_handled
        character(*), intent(inout), optional :: errmsg
        integer(c_int32_t) :: status

        if (present(errmsg)) errmsg = message
        if (.not. is_handled) call stop_with(message, len(message, c_size_t), status)
    end subroutine

    !> Reads an integer of any kind. No array may come this way: gfortran 13 and earlier lose its stride.
    logical function is_integer(name, argument, number, stat, errmsg)
        character(*), intent(in) :: name
        class(*), intent(in) :: argument
        integer(c_int64_t), intent(out) :: number
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        is_integer = .true.
        select type (argument)
        type is (integer(int8))
            number = argument
        type is (integer(int16))
            number = argument
        type is (integer(int32))
            number = argument
        type is (integer(int64))
            number = argument
        class default
            is_integer = .false.
            call refuse(name//" must be an integer", stat, errmsg)
        end select
    end function

    !> The same, for one that C takes as unsigned.
    logical function is_whole(name, argument, number, stat, errmsg)
        character(*), intent(in) :: name
        class(*), intent(in) :: argument
        integer(c_int64_t), intent(out) :: number
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        is_whole = is_integer(name, argument, number, stat, errmsg)
        if (.not. is_whole) return
        is_whole = number >= 0
        if (.not. is_whole) call refuse(name//" must be an integer, 0 or more", stat, errmsg)
    end function

    logical function are_ids(ids, stat, errmsg)
        integer(c_int64_t), intent(in) :: ids(:)
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        are_ids = all(ids >= 0)
        if (.not. are_ids) call refuse("the ids must be 0 or more", stat, errmsg)
    end function

    !> Without the blanks that pad a Fortran string, and with the zero that ends one in C.
    pure function c_text(text)
        character(*), intent(in) :: text
        character(len_trim(text) + 1, c_char) :: c_text

        c_text = trim(text)//c_null_char
    end function

end module
