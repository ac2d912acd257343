!> Unit vectors that are uniform on the circle or on the sphere.
module parlcg_directions
    use parlcg_c
    use parlcg_errors
    use parlcg_handles
    use parlcg_keys
    use parlcg_pure
    implicit none
    private
    public :: parlcg_direction

    !> For one item, `x` has 2 elements or 3. For many, column j is the direction of item j.
    interface parlcg_direction
        module procedure of_item_f32, of_item_f64, of_items_f32, of_items_f64
    end interface

    interface
        integer(c_int32_t) function c_items_directions(items, devices, out, dimensions, value_type) &
                bind(c, name="parlcg_items_directions")
            import
            type(c_items), intent(inout) :: items
            type(c_ptr), value :: devices, out
            integer(c_size_t), value :: dimensions
            integer(c_int32_t), value :: value_type
        end function
    end interface

contains

    pure subroutine of_item_f32(item, x, stat, errmsg)
        type(parlcg_item), intent(inout) :: item
        real(c_float), intent(out), contiguous, target :: x(:)
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int32_t) :: status

        call c_item_direction(item%c, c_loc(x), size(x, kind=c_size_t), PARLCG_F32, status)
        call report(status, stat, errmsg)
    end subroutine

    subroutine of_items_f32(items, devices, x, stat, errmsg)
        type(parlcg_items), intent(inout) :: items
        type(parlcg_devices), intent(in) :: devices
        real(c_float), intent(out), contiguous, target :: x(:, :)
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call of_items(items, devices, c_loc(x), shape(x, c_size_t), PARLCG_F32, stat, errmsg)
    end subroutine

    pure subroutine of_item_f64(item, x, stat, errmsg)
        type(parlcg_item), intent(inout) :: item
        real(c_double), intent(out), contiguous, target :: x(:)
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int32_t) :: status

        call c_item_direction(item%c, c_loc(x), size(x, kind=c_size_t), PARLCG_F64, status)
        call report(status, stat, errmsg)
    end subroutine

    subroutine of_items_f64(items, devices, x, stat, errmsg)
        type(parlcg_items), intent(inout) :: items
        type(parlcg_devices), intent(in) :: devices
        real(c_double), intent(out), contiguous, target :: x(:, :)
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call of_items(items, devices, c_loc(x), shape(x, c_size_t), PARLCG_F64, stat, errmsg)
    end subroutine

    subroutine of_items(items, devices, address, extents, value_type, stat, errmsg)
        type(parlcg_items), intent(inout), target :: items
        type(parlcg_devices), intent(in) :: devices
        type(c_ptr), intent(in) :: address
        integer(c_size_t), intent(in) :: extents(2)
        integer(c_int32_t), intent(in) :: value_type
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        if (extents(2) /= items%c%count) then
            call refuse("the array must have a column for each id", stat, errmsg)
            return
        end if
        if (allocated(items%ids) .and. items%c%count > 0) items%c%ids = c_loc(items%ids)
        call report(c_items_directions(items%c, devices%handle, address, extents(1), value_type), &
                    stat, errmsg)
    end subroutine

end module
