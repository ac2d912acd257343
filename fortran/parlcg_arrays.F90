!> The procedures that fill or read an array of any kind and rank, in array element order.
module parlcg_arrays
    use parlcg_c
    use parlcg_errors
    use parlcg_handles
    use parlcg_keys
    use parlcg_pure
    implicit none
    private
    public :: parlcg_fill, parlcg_gather, parlcg_draw, parlcg_add
    public :: parlcg_uniform, parlcg_normal, parlcg_exponential

    !> An array as C takes it.
    type :: array
        type(c_ptr) :: address
        integer(c_size_t) :: count
        integer(c_int32_t) :: value_type
        !> The extent of its last dimension, and the elements in all the others.
        integer(c_size_t) :: columns, column_length
    end type

    include "generated/standard_draws.inc"
    include "generated/generics.inc"
#ifndef PARLCG_NO_HIGH_RANKS
    include "generated/high_generics.inc"
#endif

contains

    include "generated/ranks.inc"
#ifndef PARLCG_NO_HIGH_RANKS
    include "generated/high_ranks.inc"
#endif

    !> An array that has yet to be given its address. A scalar has no `extents`.
    pure type(array) function array_of(value_type, extents)
        integer(c_int32_t), intent(in) :: value_type
        integer(c_size_t), intent(in) :: extents(:)

        array_of = array(c_null_ptr, product(extents), value_type, 1_c_size_t, &
                         product(extents(:size(extents) - 1)))
        if (size(extents) > 0) array_of%columns = extents(size(extents))
    end function

    !> The stream's values from index `first` on, counted from 0.
    subroutine fill(stream, first, devices, values, stat, errmsg)
        type(parlcg_stream), intent(in) :: stream
        class(*), intent(in) :: first
        type(parlcg_devices), intent(in) :: devices
        type(array), intent(in) :: values
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: start

        if (.not. is_whole("the first index", first, start, stat, errmsg)) return
        call report(c_stream_fill(stream%handle, start, devices%handle, values%address, &
                                  values%count, values%value_type), stat, errmsg)
    end subroutine

    !> For `values(width, size(ids))`, column j is the values from index `ids(j) * width` on.
    subroutine gather(stream, ids, devices, values, stat, errmsg)
        type(parlcg_stream), intent(in) :: stream
        integer(c_int64_t), intent(in) :: ids(:)
        type(parlcg_devices), intent(in) :: devices
        type(array), intent(in) :: values
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        if (.not. are_ids(ids, stat, errmsg)) return
        if (.not. has_columns(values, size(ids, kind=c_size_t), stat, errmsg)) return
        call report(c_stream_gather(stream%handle, ids, size(ids, kind=c_size_t), &
                                    devices%handle, values%address, values%count, &
                                    values%value_type), stat, errmsg)
    end subroutine

    pure subroutine draw_item(item, distribution, values, stat, errmsg)
        type(parlcg_item), intent(inout) :: item
        type(parlcg_distribution), intent(in) :: distribution
        type(array), intent(in) :: values
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int32_t) :: status

        call c_item_draw(item%c, distribution%handle, values%address, values%count, &
                         values%value_type, status)
        call report(status, stat, errmsg)
    end subroutine

    !> For `values(width, count)`, column j is the next values of item j.
    subroutine draw_items(items, distribution, devices, values, stat, errmsg)
        type(parlcg_items), intent(inout), target :: items
        type(parlcg_distribution), intent(in) :: distribution
        type(parlcg_devices), intent(in) :: devices
        type(array), intent(in) :: values
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_size_t) :: width

        if (.not. has_columns(values, items%c%count, stat, errmsg)) return
        width = merge(values%count, values%column_length, items%c%count == 1)
        if (allocated(items%ids) .and. items%c%count > 0) items%c%ids = c_loc(items%ids)
        call report(c_items_draw_rows(items%c, distribution%handle, devices%handle, &
                                      values%address, width, values%value_type), stat, errmsg)
    end subroutine

    subroutine add_to_sum(total, values, stat, errmsg)
        type(parlcg_sum), intent(inout) :: total
        type(array), intent(in) :: values
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_sum_add(total, values%address, values%count, values%value_type), stat, errmsg)
    end subroutine

    !> Counts the values as those from index `first` on.
    subroutine add_to_checksum(checksum, first, values, stat, errmsg)
        type(parlcg_checksum), intent(inout) :: checksum
        class(*), intent(in) :: first
        type(array), intent(in) :: values
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: start

        if (.not. is_whole("the first index", first, start, stat, errmsg)) return
        call report(c_checksum_add(checksum, start, values%address, values%count, &
                                   values%value_type), stat, errmsg)
    end subroutine

    !> Refuses `x(n, 3)` for n ids: an id's values would not stay with it if n changed.
    logical function has_columns(values, id_count, stat, errmsg)
        type(array), intent(in) :: values
        integer(c_size_t), intent(in) :: id_count
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        has_columns = values%columns == id_count .or. id_count == 1
        if (has_columns) return
        call refuse("the array's last dimension must have an element for each id", stat, errmsg)
    end function

end module
