!> Keys and their items. All are plain values, which need no freeing.
module parlcg_keys
    use parlcg_c
    use parlcg_errors
    use parlcg_handles
    use parlcg_pure
    implicit none
    private
    public :: parlcg_key, parlcg_item, parlcg_items, parlcg_child, parlcg_stream
    public :: parlcg_birth, parlcg_steps_taken

    !> A seed and a path, which name one purpose of random values. C and C++ take it as it is.
    type, bind(c) :: parlcg_key
        type(c_key) :: c
    end type

    !> The generator of one particle, cell or event. Write it to a checkpoint as it is.
    type, bind(c) :: parlcg_item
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

    ! A pure function cannot set `stat`, so these two have another function for calls that pass it.
    interface parlcg_child
        module procedure named_child, child_i32, child_i64, child_with_stat
    end interface

    interface parlcg_item
        module procedure item_i32, item_i64, item_with_stat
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
    pure type(parlcg_key) function named_child(key, path) result(child)
        type(parlcg_key), intent(in) :: key
        character(*), intent(in) :: path

        call find_named_child(key, path, child)
    end function

    elemental type(parlcg_key) function child_i32(key, path) result(child)
        type(parlcg_key), intent(in) :: key
        integer(c_int32_t), intent(in) :: path

        call find_child(key, int(path, c_int64_t), child)
    end function

    elemental type(parlcg_key) function child_i64(key, path) result(child)
        type(parlcg_key), intent(in) :: key
        integer(c_int64_t), intent(in) :: path

        call find_child(key, path, child)
    end function

    type(parlcg_key) function child_with_stat(key, path, stat, errmsg) result(child)
        type(parlcg_key), intent(in) :: key
        class(*), intent(in) :: path
        class(*), intent(inout) :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: number

        select type (path)
        type is (character(*))
            call find_named_child(key, path, child, stat, errmsg)
        class default
            if (.not. is_integer("a child that is not text", path, number, stat, errmsg)) return
            call find_child(key, number, child, stat, errmsg)
        end select
    end function

    pure subroutine find_named_child(key, path, child, stat, errmsg)
        type(parlcg_key), intent(in) :: key
        character(*), intent(in) :: path
        type(parlcg_key), intent(out) :: child
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int32_t) :: status

        call c_key_child(key%c, c_text(path), child%c, status)
        call report(status, stat, errmsg)
    end subroutine

    pure subroutine find_child(key, number, child, stat, errmsg)
        type(parlcg_key), intent(in) :: key
        integer(c_int64_t), intent(in) :: number
        type(parlcg_key), intent(out) :: child
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int32_t) :: status

        if (number < 0) then
            call refuse("a child that is not text must be an integer, 0 or more", stat, errmsg)
        else
            call c_key_child_number(key%c, number, child%c, status)
            call report(status, stat, errmsg)
        end if
    end subroutine

    elemental type(parlcg_item) function item_i32(key, id) result(item)
        type(parlcg_key), intent(in) :: key
        integer(c_int32_t), intent(in) :: id

        call find_item(key, int(id, c_int64_t), item)
    end function

    elemental type(parlcg_item) function item_i64(key, id) result(item)
        type(parlcg_key), intent(in) :: key
        integer(c_int64_t), intent(in) :: id

        call find_item(key, id, item)
    end function

    type(parlcg_item) function item_with_stat(key, id, stat, errmsg) result(item)
        type(parlcg_key), intent(in) :: key
        class(*), intent(in) :: id
        class(*), intent(inout) :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: number

        if (is_integer("an id", id, number, stat, errmsg)) call find_item(key, number, item, stat, errmsg)
    end function

    pure subroutine find_item(key, id, item, stat, errmsg)
        type(parlcg_key), intent(in) :: key
        integer(c_int64_t), intent(in) :: id
        type(parlcg_item), intent(out) :: item
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int32_t) :: status

        if (id < 0) then
            call refuse("an id must be an integer, 0 or more", stat, errmsg)
        else
            call c_key_item(key%c, id, item%c, status)
            if (status /= PARLCG_OK .or. present(stat)) call report(status, stat, errmsg)
        end if
    end subroutine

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

    !> The item of `key` whose id is the parent's next 64 bits. Half of those ids fit no integer here.
    pure subroutine parlcg_birth(key, parent, newborn, stat, errmsg)
        type(parlcg_key), intent(in) :: key
        type(parlcg_item), intent(inout) :: parent
        type(parlcg_item), intent(out) :: newborn
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: id
        integer(c_int32_t) :: status

        call c_item_bits(parent%c, id, status)
        if (status == PARLCG_OK) call c_key_item(key%c, id, newborn%c, status)
        call report(status, stat, errmsg)
    end subroutine

end module
