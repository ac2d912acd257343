!> The procedures that fill or read an array of any kind and rank, in array element order.
module parlcg_arrays
    use parlcg_c
    use parlcg_errors
    use parlcg_handles
    use parlcg_keys
    implicit none
    private
    public :: parlcg_fill, parlcg_gather, parlcg_draw, parlcg_add

    !> An array as C takes it.
    type :: array
        type(c_ptr) :: address
        integer(c_size_t) :: count
        integer(c_int32_t) :: value_type
        integer(c_size_t) :: last_extent
    end type

    include "generated/generics.inc"

contains

    include "generated/ranks.inc"

    !> The stream's values from index `first` on, counted from 0.
    subroutine fill(stream, first, devices, values, stat, errmsg)
        type(parlcg_stream), intent(in) :: stream
        class(*), intent(in) :: first
        type(parlcg_devices), intent(in) :: devices
        type(array), intent(in) :: values
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: start

        if (.not. is_whole("the first index", first, start, stat, errmsg)) return
        call report(c_stream_fill(stream%handle, start, devices%handle, values%address, &
                                  values%count, values%value_type), stat, errmsg)
    end subroutine

    !> For `values(width, size(ids))`, column j is the values from index `ids(j) * width` on.
    subroutine gather(stream, ids, devices, values, stat, errmsg)
        type(parlcg_stream), intent(in) :: stream
        class(*), intent(in) :: ids(:)
        type(parlcg_devices), intent(in) :: devices
        type(array), intent(in) :: values
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t), allocatable :: list(:)

        if (.not. are_ids(ids, list, stat, errmsg)) return
        if (.not. has_columns(values, size(list, kind=c_size_t), stat, errmsg)) return
        call report(c_stream_gather(stream%handle, list, size(list, kind=c_size_t), &
                                    devices%handle, values%address, values%count, &
                                    values%value_type), stat, errmsg)
    end subroutine

    subroutine draw_item(item, distribution, values, stat, errmsg)
        type(parlcg_item), intent(inout) :: item
        type(parlcg_distribution), intent(in) :: distribution
        type(array), intent(in) :: values
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_item_draw(item%c, distribution%handle, values%address, values%count, &
                                values%value_type), stat, errmsg)
    end subroutine

    !> For `values(width, count)`, column j is the next values of item j.
    subroutine draw_items(items, distribution, devices, values, stat, errmsg)
        type(parlcg_items), intent(inout), target :: items
        type(parlcg_distribution), intent(in) :: distribution
        type(parlcg_devices), intent(in) :: devices
        type(array), intent(in) :: values
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg

        if (.not. has_columns(values, items%c%count, stat, errmsg)) return
        if (allocated(items%ids) .and. items%c%count > 0) items%c%ids = c_loc(items%ids)
        call report(c_items_draw(items%c, distribution%handle, devices%handle, values%address, &
                                 values%count, values%value_type), stat, errmsg)
    end subroutine

    subroutine add_to_sum(total, values, stat, errmsg)
        type(parlcg_sum), intent(inout) :: total
        type(array), intent(in) :: values
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_sum_add(total, values%address, values%count, values%value_type), stat, errmsg)
    end subroutine

    !> Counts the values as those from index `first` on.
    subroutine add_to_checksum(checksum, first, values, stat, errmsg)
        type(parlcg_checksum), intent(inout) :: checksum
        class(*), intent(in) :: first
        type(array), intent(in) :: values
        integer, intent(out), optional :: stat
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
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg

        has_columns = values%last_extent == id_count .or. id_count == 1
        if (has_columns) return
        call refuse("the array's last dimension must have an element for each id", stat, errmsg)
    end function

end module
