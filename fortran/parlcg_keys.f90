!> Keys and their items. All are plain values, which need no freeing.
module parlcg_keys
    use parlcg_c
    use parlcg_errors
    use parlcg_handles
    implicit none
    private
    public :: parlcg_key, parlcg_item, parlcg_items, parlcg_child, parlcg_stream
    public :: parlcg_uniform, parlcg_normal, parlcg_exponential, parlcg_birth, parlcg_steps_taken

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

    interface parlcg_child
        module procedure named_child, child_i32, child_i64
    end interface

    interface parlcg_item
        module procedure new_item
    end interface

    interface parlcg_items
        module procedure items_i32, items_i64, range_of_items
    end interface

    interface parlcg_stream
        module procedure stream_of_item
    end interface

contains

    type(parlcg_key) function new_key(seed, stat, errmsg) result(key)
        class(*), intent(in) :: seed
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: number

        if (.not. is_whole("the seed", seed, number, stat, errmsg)) return
        call report(c_key_new(number, key%c), stat, errmsg)
    end function

    !> The key below `key` at `path`, such as "thermostat" or "thermostat/25".
    type(parlcg_key) function named_child(key, path, stat, errmsg) result(child)
        type(parlcg_key), intent(in) :: key
        character(*), intent(in) :: path
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_key_child(key%c, c_text(path), child%c), stat, errmsg)
    end function

    type(parlcg_key) function child_i32(key, path, stat, errmsg) result(child)
        type(parlcg_key), intent(in) :: key
        integer(c_int32_t), intent(in) :: path
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        child = child_i64(key, int(path, c_int64_t), stat, errmsg)
    end function

    type(parlcg_key) function child_i64(key, path, stat, errmsg) result(child)
        type(parlcg_key), intent(in) :: key
        integer(c_int64_t), intent(in) :: path
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: number

        if (.not. is_whole("a child that is not text", path, number, stat, errmsg)) return
        call report(c_key_child_number(key%c, number, child%c), stat, errmsg)
    end function

    type(parlcg_item) function new_item(key, id, stat, errmsg) result(item)
        type(parlcg_key), intent(in) :: key
        class(*), intent(in) :: id
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: number

        if (.not. is_whole("an id", id, number, stat, errmsg)) return
        call report(c_key_item(key%c, number, item%c), stat, errmsg)
    end function

    type(parlcg_items) function items_i32(key, ids, stat, errmsg, steps_taken) result(items)
        type(parlcg_key), intent(in) :: key
        integer(c_int32_t), intent(in) :: ids(:)
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        class(*), intent(in), optional :: steps_taken

        items = items_i64(key, int(ids, c_int64_t), stat, errmsg, steps_taken)
    end function

    type(parlcg_items) function items_i64(key, ids, stat, errmsg, steps_taken) result(items)
        type(parlcg_key), intent(in) :: key
        integer(c_int64_t), intent(in) :: ids(:)
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        class(*), intent(in), optional :: steps_taken

        if (.not. are_ids(ids, stat, errmsg)) return
        items = range_of_items(key, 0, size(ids, kind=c_int64_t), stat, errmsg, steps_taken)
        allocate (items%ids(size(ids, kind=c_int64_t)))
        items%ids(:) = ids
    end function

    !> The `count` items from `first_id` on, once they have taken so many steps.
    type(parlcg_items) function range_of_items(key, first_id, count, stat, errmsg, steps_taken) &
        result(items)
        type(parlcg_key), intent(in) :: key
        class(*), intent(in) :: first_id, count
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        class(*), intent(in), optional :: steps_taken
        integer(c_int64_t) :: first, number, steps

        steps = 0
        if (.not. is_whole("the first id", first_id, first, stat, errmsg)) return
        if (.not. is_whole("the count", count, number, stat, errmsg)) return
        if (present(steps_taken)) then
            if (.not. is_whole("steps_taken, which a draw with no ids and no width leaves at -1,", &
                               steps_taken, steps, stat, errmsg)) return
        end if
        items%c = c_items(key%c, first_id=first, count=number, steps_taken=steps)
        call report(PARLCG_OK, stat)
    end function

    !> With the key, this is a whole checkpoint.
    pure integer(c_int64_t) function parlcg_steps_taken(items)
        type(parlcg_items), intent(in) :: items

        parlcg_steps_taken = items%c%steps_taken
    end function

    !> The stream that starts where `item` is now.
    type(parlcg_stream) function stream_of_item(item, distribution, stat, errmsg) result(stream)
        type(parlcg_item), intent(in) :: item
        type(parlcg_distribution), intent(in) :: distribution
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_stream_of_item(item%c, distribution%handle, stream%handle), stat, errmsg)
    end function

    ! These are subroutines because a compiler may reorder or merge the functions of an expression.

    !> In [0, 1).
    subroutine parlcg_uniform(item, x, stat, errmsg)
        type(parlcg_item), intent(inout) :: item
        real(c_double), intent(out) :: x
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_item_uniform(item%c, x), stat, errmsg)
    end subroutine

    !> With mean 0 and standard deviation 1.
    subroutine parlcg_normal(item, x, stat, errmsg)
        type(parlcg_item), intent(inout) :: item
        real(c_double), intent(out) :: x
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_item_normal(item%c, x), stat, errmsg)
    end subroutine

    !> With mean 1.
    subroutine parlcg_exponential(item, x, stat, errmsg)
        type(parlcg_item), intent(inout) :: item
        real(c_double), intent(out) :: x
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call report(c_item_exponential(item%c, x), stat, errmsg)
    end subroutine

    !> The item of `key` whose id is the parent's next 64 bits. Half of those ids fit no integer here.
    subroutine parlcg_birth(key, parent, newborn, stat, errmsg)
        type(parlcg_key), intent(in) :: key
        type(parlcg_item), intent(inout) :: parent
        type(parlcg_item), intent(out) :: newborn
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: id
        integer(c_int32_t) :: status

        status = c_item_bits(parent%c, id)
        if (status == PARLCG_OK) status = c_key_item(key%c, id, newborn%c)
        call report(status, stat, errmsg)
    end subroutine

end module
