!> Any named generator or LCG as a plain value, for a program that steps and jumps by itself.
module parlcg_generators
    use parlcg_c
    use parlcg_errors
    use parlcg_pure
    implicit none
    private
    public :: parlcg_generator, parlcg_lcg, parlcg_next, parlcg_uniform, parlcg_jump

    interface parlcg_generator
        module procedure named_generator
    end interface

    interface parlcg_uniform
        module procedure uniform
    end interface

    interface parlcg_jump
        module procedure jump_i32, jump_i64
    end interface

    interface
        integer(c_int32_t) function c_generator_new(name, seed, out) &
                bind(c, name="parlcg_generator_new")
            import
            character(kind=c_char), intent(in) :: name(*)
            integer(c_int64_t), value :: seed
            type(parlcg_generator), intent(inout) :: out
        end function

        integer(c_int32_t) function c_generator_new_lcg(a, c, m, seed, out) &
                bind(c, name="parlcg_generator_new_lcg")
            import
            integer(c_int64_t), value :: a, c, m, seed
            type(parlcg_generator), intent(inout) :: out
        end function
    end interface

contains

    !> Such as "mcnp", seeded as its original is.
    type(parlcg_generator) function named_generator(name, seed, stat, errmsg) result(rng)
        character(*), intent(in) :: name
        class(*), intent(in) :: seed
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: number

        if (.not. is_whole("the seed", seed, number, stat, errmsg)) return
        call report(c_generator_new(c_text(name), number, rng), stat, errmsg)
    end function

    !> x -> mod(a x + c, m). Each number is read as bits without a sign, and an `m` of 0 is 2**64.
    type(parlcg_generator) function parlcg_lcg(a, c, m, seed, stat, errmsg) result(rng)
        class(*), intent(in) :: a, c, m, seed
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int64_t) :: n(4)

        if (.not. is_integer("a", a, n(1), stat, errmsg)) return
        if (.not. is_integer("c", c, n(2), stat, errmsg)) return
        if (.not. is_integer("m", m, n(3), stat, errmsg)) return
        if (.not. is_integer("the seed", seed, n(4), stat, errmsg)) return
        where ([storage_size(a), storage_size(c), storage_size(m), storage_size(seed)] == 32)
            n = ibits(n, 0, 32)
        end where
        call report(c_generator_new_lcg(n(1), n(2), n(3), n(4), rng), stat, errmsg)
    end function

    !> The bits of what the original's main function returns.
    pure subroutine parlcg_next(rng, n, stat, errmsg)
        type(parlcg_generator), intent(inout) :: rng
        integer(c_int64_t), intent(out) :: n
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int32_t) :: status

        call c_generator_next(rng, n, status)
        if (status /= PARLCG_OK .or. present(stat)) call report(status, stat, errmsg)
    end subroutine

    pure subroutine uniform(rng, x, stat, errmsg)
        type(parlcg_generator), intent(inout) :: rng
        real(c_double), intent(out) :: x
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int32_t) :: status

        call c_generator_uniform(rng, x, status)
        if (status /= PARLCG_OK .or. present(stat)) call report(status, stat, errmsg)
    end subroutine

    pure subroutine jump_i32(rng, steps, stat, errmsg)
        type(parlcg_generator), intent(inout) :: rng
        integer(c_int32_t), intent(in) :: steps
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg

        call jump_i64(rng, int(steps, c_int64_t), stat, errmsg)
    end subroutine

    pure subroutine jump_i64(rng, steps, stat, errmsg)
        type(parlcg_generator), intent(inout) :: rng
        integer(c_int64_t), intent(in) :: steps
        class(*), intent(inout), optional :: stat
        character(*), intent(inout), optional :: errmsg
        integer(c_int32_t) :: status

        if (steps < 0) then
            call refuse("the number of steps must be 0 or more", stat, errmsg)
        else
            call c_generator_jump(rng, steps, status)
            call report(status, stat, errmsg)
        end if
    end subroutine

end module
