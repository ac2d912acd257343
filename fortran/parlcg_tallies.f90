!> Totals in many cells, with the same bits for any order of their terms. Cells count from 1.
module parlcg_tallies
    use parlcg_c
    use parlcg_errors
    implicit none
    private
    public :: parlcg_tally, parlcg_add, parlcg_merge, parlcg_values, parlcg_words, parlcg_free

    !> A copy refers to the same cells, to which any threads may add at once.
    type :: parlcg_tally
        type(c_ptr) :: handle = c_null_ptr
    end type

    interface parlcg_tally
        module procedure new_tally, tally_of_words
    end interface

    interface parlcg_add
        module procedure add_i32, add_i64, add_all_i32, add_all_i64
    end interface

    interface parlcg_merge
        module procedure merge_tallies
    end interface

    interface parlcg_free
        module procedure free_tally
    end interface

    interface
        integer(c_int32_t) function c_tally_new(cells, bound, out) bind(c, name="parlcg_tally_new")
            import
            integer(c_size_t), value :: cells
            real(c_double), value :: bound
            type(c_ptr), intent(inout) :: out
        end function

        subroutine c_tally_free(tally) bind(c, name="parlcg_tally_free")
            import
            type(c_ptr), value :: tally
        end subroutine

        integer(c_size_t) function c_tally_cells(tally) bind(c, name="parlcg_tally_cells")
            import
            type(c_ptr), value :: tally
        end function

        integer(c_size_t) function c_tally_word_count(tally) bind(c, name="parlcg_tally_word_count")
            import
            type(c_ptr), value :: tally
        end function

        integer(c_int32_t) function c_tally_add(tally, position, term) &
                bind(c, name="parlcg_tally_add")
            import
            type(c_ptr), value :: tally
            integer(c_int64_t), value :: position
            real(c_double), value :: term
        end function

        integer(c_int32_t) function c_tally_add_all(tally, positions, terms, count) &
                bind(c, name="parlcg_tally_add_all")
            import
            type(c_ptr), value :: tally
            integer(c_int64_t), intent(in) :: positions(*)
            real(c_double), intent(in) :: terms(*)
            integer(c_size_t), value :: count
        end function

        integer(c_int32_t) function c_tally_merge(tally, other) bind(c, name="parlcg_tally_merge")
            import
            type(c_ptr), value :: tally, other
        end function

        integer(c_int32_t) function c_tally_values(tally, out, count) &
                bind(c, name="parlcg_tally_values")
            import
            type(c_ptr), value :: tally
            real(c_double), intent(inout) :: out(*)
            integer(c_size_t), value :: count
        end function

        integer(c_int32_t) function c_tally_to_words(tally, out, count) &
                bind(c, name="parlcg_tally_to_words")
            import
            type(c_ptr), value :: tally
            integer(c_int64_t), intent(inout) :: out(*)
            integer(c_size_t), value :: count
        end function

        integer(c_int32_t) function c_tally_from_words(words, count, out) &
                bind(c, name="parlcg_tally_from_words")
            import
            integer(c_int64_t), intent(in) :: words(*)
            integer(c_size_t), value :: count
            type(c_ptr), intent(inout) :: out
        end function
    end interface

contains

    !> So many empty cells, for terms whose magnitude is at most `bound`.
    type(parlcg_tally) function new_tally(cells, bound, stat, errmsg) result(tally)
        class(*), intent(in) :: cells
        real(c_double), intent(in) :: bound
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: count

        if (.not. is_whole("the number of cells", cells, count, stat, errmsg)) return
        call report(c_tally_new(int(count, c_size_t), bound, tally%handle), stat, errmsg)
    end function

    !> The tally of `parlcg_words`.
    type(parlcg_tally) function tally_of_words(words, stat, errmsg) result(tally)
        integer(c_int64_t), intent(in) :: words(:)
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_tally_from_words(words, size(words, kind=c_size_t), tally%handle), stat, errmsg)
    end function

    subroutine add_i32(tally, cell, term, stat, errmsg)
        type(parlcg_tally), intent(in) :: tally
        integer(c_int32_t), intent(in) :: cell
        real(c_double), intent(in) :: term
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call add_i64(tally, int(cell, c_int64_t), term, stat, errmsg)
    end subroutine

    subroutine add_i64(tally, cell, term, stat, errmsg)
        type(parlcg_tally), intent(in) :: tally
        integer(c_int64_t), intent(in) :: cell
        real(c_double), intent(in) :: term
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        if (.not. has_cells(tally, cell, cell, stat, errmsg)) return
        call report(c_tally_add(tally%handle, cell - 1, term), stat, errmsg)
    end subroutine

    subroutine add_all_i32(tally, cells, terms, stat, errmsg)
        type(parlcg_tally), intent(in) :: tally
        integer(c_int32_t), intent(in) :: cells(:)
        real(c_double), intent(in) :: terms(:)
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call add_all_i64(tally, int(cells, c_int64_t), terms, stat, errmsg)
    end subroutine

    subroutine add_all_i64(tally, cells, terms, stat, errmsg)
        type(parlcg_tally), intent(in) :: tally
        integer(c_int64_t), intent(in) :: cells(:)
        real(c_double), intent(in) :: terms(:)
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        if (size(cells, kind=c_size_t) /= size(terms, kind=c_size_t)) then
            call refuse("there must be as many cells as terms", stat, errmsg)
        else if (has_cells(tally, minval(cells), maxval(cells), stat, errmsg)) then
            call report(c_tally_add_all(tally%handle, cells - 1, terms, size(terms, kind=c_size_t)), &
                        stat, errmsg)
        end if
    end subroutine

    !> C would name a position that counts from 0.
    logical function has_cells(tally, least, greatest, stat, errmsg)
        type(parlcg_tally), intent(in) :: tally
        integer(c_int64_t), intent(in) :: least, greatest
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_size_t) :: count
        character(100) :: message

        count = c_tally_cells(tally%handle)
        has_cells = count == 0 .or. (least >= 1 .and. greatest <= count)
        if (has_cells) return
        write (message, "(a, i0, a, i0)") "a cell is ", merge(least, greatest, least < 1), &
            ", but must be from 1 to ", count
        call refuse(trim(message), stat, errmsg)
    end function

    subroutine merge_tallies(tally, other, stat, errmsg)
        type(parlcg_tally), intent(in) :: tally, other
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_tally_merge(tally%handle, other%handle), stat, errmsg)
    end subroutine

    !> The nearest number to each cell's total.
    function parlcg_values(tally, stat, errmsg) result(values)
        type(parlcg_tally), intent(in) :: tally
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        real(c_double), allocatable :: values(:)

        allocate (values(c_tally_cells(tally%handle)))
        call report(c_tally_values(tally%handle, values, size(values, kind=c_size_t)), stat, errmsg)
    end function

    !> The whole tally, to save, or to add to other ranks' with `MPI_SUM`.
    function parlcg_words(tally, stat, errmsg) result(words)
        type(parlcg_tally), intent(in) :: tally
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t), allocatable :: words(:)

        allocate (words(c_tally_word_count(tally%handle)))
        call report(c_tally_to_words(tally%handle, words, size(words, kind=c_size_t)), stat, errmsg)
    end function

    subroutine free_tally(tally)
        type(parlcg_tally), intent(inout) :: tally

        call c_tally_free(tally%handle)
        tally%handle = c_null_ptr
    end subroutine

end module
