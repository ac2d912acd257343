!> Keys and their items. All are plain values, which need no freeing.
module parlcg_keys
    use parlcg_c
    use parlcg_errors
    use parlcg_handles
    implicit none
    private
    public :: parlcg_key, parlcg_item, parlcg_items, parlcg_child, parlcg_stream
    public :: parlcg_uniform, parlcg_normal, parlcg_exponential, are_ids

    !> A seed and a path, which name one purpose of random values.
    type :: parlcg_key
        type(c_key) :: c
    end type

    !> The generator of one particle, cell or event. Write it to a checkpoint as it is.
    type :: parlcg_item
        type(c_item) :: c
    end type

    !> Many items of a key, which draw together.
    type :: parlcg_items
        type(c_items) :: c
        integer(c_int64_t), allocatable :: ids(:)
    end type

    interface parlcg_key
        module procedure new_key
    end interface

    interface parlcg_item
        module procedure new_item
    end interface

    interface parlcg_items
        module procedure listed_items, range_of_items
    end interface

    interface parlcg_stream
        module procedure stream_of_item
    end interface

contains

    type(parlcg_key) function new_key(seed, stat, errmsg) result(key)
        class(*), intent(in) :: seed
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: number

        if (.not. is_whole("the seed", seed, number, stat, errmsg)) return
        call report(c_key_new(number, key%c), stat, errmsg)
    end function

    !> The key below `key` at `path`: a name, an integer, or text such as "thermostat/25".
    type(parlcg_key) function parlcg_child(key, path, stat, errmsg) result(child)
        type(parlcg_key), intent(in) :: key
        class(*), intent(in) :: path
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: number

        select type (path)
        type is (character(*))
            call report(c_key_child(key%c, c_text(path), child%c), stat, errmsg)
        class default
            if (.not. is_whole("a child that is not text", path, number, stat, errmsg)) return
            call report(c_key_child_number(key%c, number, child%c), stat, errmsg)
        end select
    end function

    type(parlcg_item) function new_item(key, id, stat, errmsg) result(item)
        type(parlcg_key), intent(in) :: key
        class(*), intent(in) :: id
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: number

        if (.not. is_whole("an id", id, number, stat, errmsg)) return
        call report(c_key_item(key%c, number, item%c), stat, errmsg)
    end function

    type(parlcg_items) function listed_items(key, ids, stat, errmsg) result(items)
        type(parlcg_key), intent(in) :: key
        class(*), intent(in) :: ids(:)
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg

        if (.not. are_ids(ids, items%ids, stat, errmsg)) return
        items%c = c_items(key%c, count=size(ids, kind=c_size_t))
    end function

    !> The `count` items from `first_id` on.
    type(parlcg_items) function range_of_items(key, first_id, count, stat, errmsg) result(items)
        type(parlcg_key), intent(in) :: key
        class(*), intent(in) :: first_id, count
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: first, number

        if (.not. is_whole("the first id", first_id, first, stat, errmsg)) return
        if (.not. is_whole("the count", count, number, stat, errmsg)) return
        items%c = c_items(key%c, first_id=first, count=number)
    end function

    !> The stream that starts where `item` is now.
    type(parlcg_stream) function stream_of_item(item, distribution, stat, errmsg) result(stream)
        type(parlcg_item), intent(in) :: item
        type(parlcg_distribution), intent(in) :: distribution
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_stream_of_item(item%c, distribution%handle, stream%handle), stat, errmsg)
    end function

    ! These are subroutines because a compiler may reorder or merge the functions of an expression.

    !> In [0, 1).
    subroutine parlcg_uniform(item, x)
        type(parlcg_item), intent(inout) :: item
        real(c_double), intent(out) :: x

        call report(c_item_uniform(item%c, x))
    end subroutine

    !> With mean 0 and standard deviation 1.
    subroutine parlcg_normal(item, x)
        type(parlcg_item), intent(inout) :: item
        real(c_double), intent(out) :: x

        call report(c_item_normal(item%c, x))
    end subroutine

    !> With mean 1.
    subroutine parlcg_exponential(item, x)
        type(parlcg_item), intent(inout) :: item
        real(c_double), intent(out) :: x

        call report(c_item_exponential(item%c, x))
    end subroutine

    !> Reads ids of any integer kind.
    logical function are_ids(given, ids, stat, errmsg)
        class(*), intent(in) :: given(:)
        integer(c_int64_t), allocatable, intent(out) :: ids(:)
        integer, intent(out), optional :: stat
        character(*), intent(inout), optional :: errmsg

        allocate (ids(size(given, kind=c_size_t)))
        select type (given)
        type is (integer(c_int32_t))
            ids = given
        type is (integer(c_int64_t))
            ids = given
        class default
            ids = -1
        end select
        are_ids = all(ids >= 0)
        if (present(stat)) stat = PARLCG_OK
        if (.not. are_ids) call refuse("the ids must be integers, 0 or more", stat, errmsg)
    end function

end module
