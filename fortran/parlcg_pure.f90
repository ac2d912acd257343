!> The calls of the C library that pure procedures make. Each is the function of `parlcg.h` with the
!> same name but for `pure`, as a subroutine, since a pure function may change no argument.
module parlcg_pure
    use parlcg_c
    implicit none

    interface
        pure subroutine c_key_child(key, path, out, status) &
                bind(c, name="parlcg_pure_key_child")
            import
            type(c_key), value :: key
            character(kind=c_char), intent(in) :: path(*)
            type(c_key), intent(inout) :: out
            integer(c_int32_t), intent(out) :: status
        end subroutine

        pure subroutine c_key_child_number(key, number, out, status) &
                bind(c, name="parlcg_pure_key_child_number")
            import
            type(c_key), value :: key
            integer(c_int64_t), value :: number
            type(c_key), intent(inout) :: out
            integer(c_int32_t), intent(out) :: status
        end subroutine

        pure subroutine c_key_item(key, id, out, status) bind(c, name="parlcg_pure_key_item")
            import
            type(c_key), value :: key
            integer(c_int64_t), value :: id
            type(c_item), intent(inout) :: out
            integer(c_int32_t), intent(out) :: status
        end subroutine

        pure subroutine c_item_bits(item, out, status) bind(c, name="parlcg_pure_item_bits")
            import
            type(c_item), intent(inout) :: item
            integer(c_int64_t), intent(out) :: out
            integer(c_int32_t), intent(out) :: status
        end subroutine

        pure subroutine c_item_draw(item, distribution, values, count, value_type, status) &
                bind(c, name="parlcg_pure_item_draw")
            import
            type(c_item), intent(inout) :: item
            type(c_ptr), value :: distribution, values
            integer(c_size_t), value :: count
            integer(c_int32_t), value :: value_type
            integer(c_int32_t), intent(out) :: status
        end subroutine

        pure subroutine c_item_direction(item, out, dimensions, value_type, status) &
                bind(c, name="parlcg_pure_item_direction")
            import
            type(c_item), intent(inout) :: item
            type(c_ptr), value :: out
            integer(c_size_t), value :: dimensions
            integer(c_int32_t), value :: value_type
            integer(c_int32_t), intent(out) :: status
        end subroutine

        pure subroutine c_generator_next(rng, out, status) &
                bind(c, name="parlcg_pure_generator_next")
            import
            type(parlcg_generator), intent(inout) :: rng
            integer(c_int64_t), intent(out) :: out
            integer(c_int32_t), intent(out) :: status
        end subroutine

        pure subroutine c_generator_uniform(rng, out, status) &
                bind(c, name="parlcg_pure_generator_uniform")
            import
            type(parlcg_generator), intent(inout) :: rng
            real(c_double), intent(out) :: out
            integer(c_int32_t), intent(out) :: status
        end subroutine

        pure subroutine c_generator_jump(rng, steps, status) &
                bind(c, name="parlcg_pure_generator_jump")
            import
            type(parlcg_generator), intent(inout) :: rng
            integer(c_int64_t), value :: steps
            integer(c_int32_t), intent(out) :: status
        end subroutine

        pure subroutine c_last_error(text, length) bind(c, name="parlcg_pure_last_error")
            import
            character(kind=c_char), intent(out) :: text(*)
            integer(c_size_t), value :: length
        end subroutine

        !> It is in `parlcg_stop.f90`. Fortran 2008 lets no pure procedure print or stop.
        pure subroutine stop_with(message, length, status) bind(c, name="parlcg_fortran_stop")
            import
            character(kind=c_char), intent(in) :: message(*)
            integer(c_size_t), value :: length
            integer(c_int32_t), intent(out) :: status
        end subroutine
    end interface
end module
