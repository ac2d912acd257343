!> The Fortran module. Expected values come from Park and Miller's recurrence, written out here,
!> from NumPy and from the pinned checksums.
program test_module
    use, intrinsic :: iso_fortran_env, only: error_unit, int32, int64, real32, real64
    use parlcg
    implicit none
    type(parlcg_devices) :: cpu
    type(parlcg_distribution) :: uniform, native
    type(parlcg_key) :: key
    real(real32) :: unused(3, 1)

    ! It must stop even while the unit for errors is in use.
    if (command_argument_count() == 1) write (error_unit, *) parlcg_key(-1)
    if (command_argument_count() == 2) call draw_purely(key, [1], unused)
    cpu = parlcg_devices("cpu", threads=2)
    uniform = parlcg_distribution("uniform")
    native = parlcg_distribution("native")
    key = parlcg_key(42)

    call arrays_of_any_rank_are_filled_in_order()
    call items_draw_alone_as_in_a_crowd()
    call draws_are_pure_and_take_any_real()
    call a_generator_steps_and_jumps()
    call components_of_particles_are_read_and_written()
    call parameters_may_be_arrays()
    call an_empty_rank_keeps_count()
    call no_draw_traps()
    call totals_are_exact()
    call functions_are_elemental_and_never_trap()
    call directions_are_the_same_alone_as_in_a_crowd()
    call a_tally_counts_its_cells_from_1()
    call bad_arguments_are_refused()

    call parlcg_free(native)
    call parlcg_free(uniform)
    call parlcg_free(cpu)

contains

    subroutine check(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what

        if (holds) return
        print "(2a)", "failed: ", what
        error stop 1
    end subroutine

    elemental logical function same(a, b)
        real(real64), intent(in) :: a, b

        same = transfer(a, 0_int64) == transfer(b, 0_int64)
    end function

    subroutine arrays_of_any_rank_are_filled_in_order()
        type(parlcg_stream) :: stream, part, nested
        integer(int32) :: expected(0:99), one, cube(2, 3, 4), none(0), rows(3, 2)
        integer(int32) :: widest(2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 3)
        integer :: at

        expected(0) = 16807
        do at = 1, 99
            expected(at) = int(mod(16807_int64 * expected(at - 1), 2147483647_int64))
        end do

        stream = parlcg_stream("minstd0   ", 1, native)
        call parlcg_fill(stream, 7_int64, cpu, one)
        call check(one == expected(7), "a scalar")
        call parlcg_fill(stream, 0, cpu, none)
        call parlcg_fill(stream, 5, cpu, cube)
        call check(all([cube] == expected(5:28)), "rank 3")
        call parlcg_fill(stream, 0, cpu, cube(2, :, 2:3))
        call check(all([cube(2, :, 2:3)] == expected(0:5)), "a section")
        call check(cube(1, 1, 2) == expected(11), "beside a section")
        call parlcg_fill(stream, 0, cpu, widest)
        call check(all([widest] == expected(0:5)), "rank 15")
        call parlcg_gather(stream, [9, 4], cpu, rows)
        call check(all([rows] == [expected(27:29), expected(12:14)]), "values by id")

        part = parlcg_strided(stream, 1, 4)
        call parlcg_fill(part, 0, cpu, rows)
        call check(all([rows] == expected(1:21:4)), "leapfrog")
        call parlcg_free(part)
        part = parlcg_substream(stream, 3, length=10)
        call parlcg_fill(part, 0, cpu, one)
        call check(one == expected(30), "a substream")
        nested = parlcg_substream(part, 1, length=2, stat=at)
        call check(at == PARLCG_BAD_ARGUMENT, "substreams do not nest")
        call parlcg_free(part)
        part = parlcg_lcg_stream(16807, 0, 2147483647, 1, native)
        call parlcg_fill(part, 99, cpu, one)
        call check(one == expected(99), "an LCG by its parameters")
        call parlcg_free(part)
        call parlcg_free(stream)
    end subroutine

    subroutine items_draw_alone_as_in_a_crowd()
        type(parlcg_distribution) :: normal, exponential, die
        type(parlcg_item) :: item, restored
        type(parlcg_items) :: listed, range
        type(parlcg_stream) :: stream
        real(real64) :: x, y, pair(2)
        real(real32) :: kick(3), kicks(3, 2)
        integer(int64) :: throws(600)
        integer :: checkpoint

        item = parlcg_item(key, 0)
        stream = parlcg_stream(item, uniform)
        call parlcg_uniform(item, x)
        call parlcg_fill(stream, 0, cpu, y)
        call check(all(same([x, y], 0.6684007764691958_real64)), "NumPy's PCG64DXSM(42)")

        normal = parlcg_distribution("normal", [0.0_real64, 1.0_real64])
        exponential = parlcg_distribution("exponential")
        item = parlcg_item(parlcg_child(key, "kick/25"), 907)
        listed = parlcg_items(parlcg_child(parlcg_child(key, "kick "), 25), [4, 907])
        range = parlcg_items(parlcg_child(key, "kick/25"), 906, 2)
        call parlcg_normal(item, x)
        call parlcg_draw(range, normal, cpu, pair)
        call check(same(pair(2), x), "a range of items")
        call parlcg_draw(listed, normal, cpu, pair)
        call parlcg_exponential(item, x)
        call parlcg_draw(listed, exponential, cpu, pair)
        call check(same(pair(2), x), "listed items go on")

        open (newunit=checkpoint, status="scratch", form="unformatted")
        write (checkpoint) item
        rewind (checkpoint)
        read (checkpoint) restored
        close (checkpoint)
        call parlcg_draw(restored, normal, kick)
        call parlcg_draw(listed, normal, cpu, kicks)
        call check(all(same(real(kicks(:, 2), real64), real(kick, real64))), "a checkpoint")

        die = parlcg_integers(1, 7_int64)
        call parlcg_draw(item, die, throws)
        call check(minval(throws) == 1 .and. maxval(throws) == 6, "a die")

        call parlcg_free(stream)
        call parlcg_free(die)
        call parlcg_free(normal)
        call parlcg_free(exponential)
    end subroutine

    pure subroutine draw_purely(root, ids, kick)
        type(parlcg_key), intent(in) :: root
        integer, intent(in) :: ids(:)
        real(real32), intent(out) :: kick(:, :)
        integer :: i

        do concurrent (i = 1:size(ids))
            block
                type(parlcg_item) :: atom
                atom = parlcg_item(parlcg_child(root, 25), ids(i))
                call parlcg_normal(atom, kick(:, i))
            end block
        end do
    end subroutine

    subroutine draws_are_pure_and_take_any_real()
        character(11), parameter :: names(3) = [character(11) :: "uniform", "normal", "exponential"]
        type(parlcg_distribution) :: laws(3)
        type(parlcg_item) :: item, twin, pair(2)
        type(parlcg_items) :: items
        real(real32) :: kick(3, 2), expected(3, 2), single(300, 2)
        real(real64) :: wide(2, 70, 2), none(0)
        integer :: at

        laws = [(parlcg_distribution(names(at)), at = 1, 3)]
        call draw_purely(key, [907, 4], kick)
        items = parlcg_items(parlcg_child(key, 25), [907, 4])
        call parlcg_draw(items, laws(2), cpu, expected)
        call check(all(same(real(kick, real64), real(expected, real64))), "do concurrent")

        pair = parlcg_item(key, [7, 7])
        item = pair(1)
        twin = pair(2)
        call parlcg_uniform(item, none)
        call parlcg_uniform(item, single(1, 1))
        call parlcg_uniform(item, single(2:100, 1))
        call parlcg_normal(item, single(101:200, 1))
        call parlcg_exponential(item, single(201:, 1))
        call parlcg_uniform(item, wide(1, :, 1))
        call parlcg_normal(item, wide(2, :35, 1))
        call parlcg_exponential(item, wide(2, 36:, 1))
        do at = 1, 3
            call parlcg_draw(twin, laws(at), single(100 * at - 99:100 * at, 2))
        end do
        call parlcg_draw(twin, laws(1), wide(1, :, 2))
        call parlcg_draw(twin, laws(2), wide(2, :35, 2))
        call parlcg_draw(twin, laws(3), wide(2, 36:, 2))
        call check(all(same(real(single(:, 1), real64), real(single(:, 2), real64))), "real32")
        call check(all(same(wide(:, :, 1), wide(:, :, 2))), "real64")
        call pass_stat_on(1)
        call pass_stat_on(-1, at)
        call check(at == PARLCG_BAD_ARGUMENT, "a stat that is passed on")
        do at = 1, 3
            call parlcg_free(laws(at))
        end do
    end subroutine

    subroutine pass_stat_on(id, stat)
        integer, intent(in) :: id
        integer, intent(inout), optional :: stat
        type(parlcg_item) :: item

        item = parlcg_item(parlcg_child(key, "kick", stat), id, stat)
    end subroutine

    subroutine a_generator_steps_and_jumps()
        type(parlcg_generator) :: rng
        integer(int64) :: next, other
        real(real64) :: x
        integer :: stat

        ! Park and Miller give the state after 10,000 steps.
        rng = parlcg_generator("minstd0", 1)
        call parlcg_jump(rng, 9999)
        call parlcg_next(rng, next)
        call check(next == 1043618065 .and. rng%state(1) == next, "a named generator")
        rng = parlcg_lcg(16807, 0, 2147483647, 5)
        rng%state(1) = 1
        call parlcg_uniform(rng, x)
        call check(same(x, 16807 / 2147483647.0_real64), "a state that was set")

        rng = parlcg_lcg(1103515245, 12345, ibset(0_int32, 31), 1103527590)
        call parlcg_next(rng, next)
        call check(next == 377401575, "a modulus of 2**31 in 32 bits")

        rng = parlcg_lcg(2806196910506780709_int64, 1, ibset(0_int64, 63), 1)
        call parlcg_next(rng, next)
        rng = parlcg_generator("mcnp", 1)
        call parlcg_next(rng, other)
        call check(next == 2806196910506780710_int64 .and. other == next, "a modulus of 2**63")
        call parlcg_jump(rng, -1, stat)
        call check(stat == PARLCG_BAD_ARGUMENT, "a jump back")
    end subroutine

    subroutine parameters_may_be_arrays()
        type :: town
            integer(int32) :: ill
            real(real64) :: chance
        end type
        type(town) :: towns(0:2)
        real(real32), allocatable :: means(:)
        type(parlcg_distribution) :: varying, fixed
        type(parlcg_items) :: items
        type(parlcg_item) :: item
        integer(int32) :: cases(2, 3), expected(2), stat
        real(real64) :: x(3), z
        character(80) :: message
        integer :: id

        towns = [town(1000, 0.5_real64), town(7, 0.25_real64), town(90000, 0.125_real64)]
        varying = parlcg_distribution("binomial", parlcg_parameter(towns%ill), &
                                      parlcg_parameter(towns%chance))
        items = parlcg_items(key, 0, 3)
        call parlcg_draw(items, varying, cpu, cases)
        do id = 0, 2
            fixed = parlcg_distribution("binomial", [real(towns(id)%ill, real64), towns(id)%chance])
            item = parlcg_item(key, id)
            call parlcg_draw(item, fixed, expected)
            call check(all(cases(:, id + 1) == expected), "components as parameters")
            call parlcg_free(fixed)
        end do
        call parlcg_free(varying)
        varying = parlcg_distribution("bernoulli", parlcg_parameter([1, 2, 1]))
        call parlcg_draw(items, varying, cpu, cases, stat, message)
        call check(index(message, "at index 2, p is 2") == 1, "a bad element")
        call parlcg_free(varying)

        means = [1.0, 2.0, 3.0, 4.0, 5.0]
        varying = parlcg_distribution("normal", parlcg_parameter(means(5:1:-2)), &
                                      parlcg_parameter(2))
        deallocate (means)
        items = parlcg_items(key, 0, 3)
        call parlcg_draw(items, varying, cpu, x)
        item = parlcg_item(key, 2)
        call parlcg_normal(item, z)
        call check(same(x(3), 1 + 2 * z), "a section and a number")
        call parlcg_free(varying)
    end subroutine

    subroutine components_of_particles_are_read_and_written()
        type :: atom
            real(real64) :: weight
            integer(int32) :: id
            integer(int64) :: long_id
            real(real64) :: x
        end type
        type(atom), target :: atoms(3)
        integer(int32), pointer :: ids(:)
        real(real64), pointer :: xs(:)
        type(parlcg_items) :: items
        type(parlcg_stream) :: stream
        type(parlcg_distribution) :: weighted(2)
        type(parlcg_sum) :: total
        real(real64) :: expected(3)
        integer(int32) :: chosen(99, 2)
        integer :: turn

        atoms = [atom(1, 907, 907, 0), atom(0, 4, 4, 0), atom(3, 7, 7, 0)]
        ids => atoms%id
        xs => atoms%x
        items = parlcg_items(key, [907, 4, 7])
        call parlcg_draw(items, uniform, cpu, expected)
        do turn = 1, 3
            if (turn == 1) items = parlcg_items(key, atoms%id)
            if (turn == 2) items = parlcg_items(key, atoms%long_id)
            if (turn == 3) items = parlcg_items(key, ids)
            atoms%x = 0
            if (turn < 3) call parlcg_draw(items, uniform, cpu, atoms%x)
            if (turn == 3) call parlcg_draw(items, uniform, cpu, xs)
            call check(all(same(atoms%x, expected)) .and. all(atoms%id == [907, 4, 7]), "items")
        end do

        stream = parlcg_stream("pcg64", 1, uniform)
        call parlcg_gather(stream, [907, 4, 7], cpu, expected)
        call parlcg_gather(stream, atoms%id, cpu, atoms%x)
        call check(all(same(atoms%x, expected)), "a gather")
        call parlcg_gather(stream, atoms(3:1:-1)%long_id, cpu, xs(3:1:-1))
        call check(all(same(atoms%x, expected)), "a gather backwards")
        call parlcg_free(stream)

        call parlcg_add(total, atoms%weight)
        call parlcg_add(total, ids)
        call check(same(parlcg_value(total), 922.0_real64), "a sum")

        weighted = [parlcg_distribution("categorical", atoms%weight), &
                    parlcg_distribution("categorical", [1, 0, 3])]
        do turn = 1, 2
            items = parlcg_items(key, 0, 1)
            call parlcg_draw(items, weighted(turn), cpu, chosen(:, turn))
            call parlcg_free(weighted(turn))
        end do
        call check(all(chosen(:, 1) == chosen(:, 2)), "parameters")
    end subroutine

    subroutine an_empty_rank_keeps_count()
        type(parlcg_items) :: items
        type(parlcg_item) :: item
        real(real64) :: none(3, 0), next(1), row(4)

        items = parlcg_items(key, [integer ::])
        call parlcg_draw(items, uniform, cpu, none)
        items = parlcg_items(key, [7], steps_taken=parlcg_steps_taken(items))
        call parlcg_draw(items, uniform, cpu, next)
        item = parlcg_item(key, 7)
        call parlcg_draw(item, uniform, row)
        call check(same(next(1), row(4)), "the next value after an empty draw")
    end subroutine

    !> tests/CMakeLists.txt also builds this program with traps.
    subroutine no_draw_traps()
        type(parlcg_distribution) :: laws(3)
        type(parlcg_items) :: items
        type(parlcg_item) :: item
        real(real64), allocatable :: values(:, :)
        integer(int32) :: chosen(100)
        integer :: turn

        allocate (values(3, 100000))
        laws = [parlcg_distribution("lognormal"), parlcg_distribution("gamma", [0.0, 4.0]), &
                parlcg_distribution("categorical", [1.0, 0.0])]
        item = parlcg_item(key, 0)
        do turn = 1, 2
            items = parlcg_items(key, 0, size(values, 2))
            call parlcg_draw(item, laws(turn), values(:, 1))
            call parlcg_draw(items, laws(turn), cpu, values)
            call check(all((values > 0) .eqv. (turn == 1)), "lognormal and gamma")
        end do
        call parlcg_draw(item, laws(3), chosen)
        call check(all(chosen == 0), "categorical")
        do turn = 1, 3
            call parlcg_free(laws(turn))
        end do
    end subroutine

    subroutine totals_are_exact()
        type(parlcg_stream) :: stream
        type(parlcg_sum) :: total, part
        type(parlcg_checksum) :: head, tail
        real(real64), allocatable :: values(:)
        character(*), parameter :: pinned = "e30afaa49d101b8da8abce67a442b419"

        call parlcg_add(total, reshape([1e100_real64, 0.25_real64], [1, 2]))
        call parlcg_add(part, -1e100_real64)
        call parlcg_add(part, [1, 2])
        call parlcg_merge(total, part)
        call check(same(parlcg_value(total), 3.25_real64) .and. total%terms == 5, "a sum")

        allocate (values(10007))
        stream = parlcg_stream("rand48", 42, uniform)
        call check(parlcg_hex(parlcg_stream_checksum(stream, 0, cpu, 10007, PARLCG_F64)) == pinned, &
                   "a stream's checksum")
        call parlcg_fill(stream, 0, cpu, values)
        call parlcg_add(head, 0, values(:100))
        call parlcg_add(tail, 100, values(101:))
        call parlcg_merge(tail, head)
        call check(parlcg_hex(tail) == pinned, "an array's checksum")
        call parlcg_free(stream)
    end subroutine

    !> The expected values are mpmath's.
    subroutine functions_are_elemental_and_never_trap()
        real(real64) :: zero

        zero = 0
        call check(abs(parlcg_exp(1.0_real64) - 2.718281828459045_real64) < 1e-15_real64, "exp")
        call check(abs(parlcg_log(2.0_real32) - 0.6931472_real32) < 1e-7_real32, "log")
        call check(abs(parlcg_sin(1e22_real64) + 0.8522008497671888_real64) < 3e-16_real64, "sin")
        call check(abs(parlcg_cos(1.0_real32) - 0.5403023_real32) < 2e-7_real32, "cos")
        call check(all(nint(parlcg_pow([2.0_real64, -3.0_real64], 3.0_real64)) == [8, -27]), "pow")
        call check(parlcg_log(zero) < -huge(zero) .and. parlcg_exp(zero + 800) > huge(zero), "ends")
    end subroutine

    subroutine directions_are_the_same_alone_as_in_a_crowd()
        type(parlcg_items) :: items
        type(parlcg_item) :: item
        real(real64) :: crowd(3, 2), alone(3)
        real(real32) :: flat(2), wrong(4)
        integer :: stat

        items = parlcg_items(key, [907, 4])
        item = parlcg_item(key, 4)
        call parlcg_direction(items, cpu, crowd)
        call parlcg_direction(item, alone)
        call check(all(transfer(crowd(:, 2), [0_int64]) == transfer(alone, [0_int64])), "alone")
        call parlcg_direction(item, flat)
        call check(abs(norm2(alone) - 1) + abs(norm2(flat) - 1) < 1e-6_real64, "unit vectors")
        call parlcg_direction(item, wrong, stat)
        call check(stat == PARLCG_BAD_ARGUMENT .and. parlcg_steps_taken(items) == 2, "dimensions")
    end subroutine

    subroutine a_tally_counts_its_cells_from_1()
        type(parlcg_tally) :: tally, twice
        character(200) :: message
        integer :: stat

        tally = parlcg_tally(2, 1e20_real64)
        call parlcg_add(tally, [2, 2, 1], [1e20_real64, 3.0_real64, 5.0_real64])
        call parlcg_add(tally, 2, -1e20_real64)
        call parlcg_add(tally, 0, 1.0_real64, stat, message)
        call check(stat /= 0 .and. index(message, "cell is 0, but must be from 1 to 2") > 0, message)
        twice = parlcg_tally(2 * parlcg_words(tally))
        call parlcg_merge(tally, tally, stat, message)
        call check(stat /= 0 .and. index(message, "both are one tally") > 0, message)
        call parlcg_merge(tally, twice)
        call check(all(nint(parlcg_values(tally)) == [15, 9]), "a tally's values")
        call parlcg_free(tally)
        call parlcg_free(twice)
    end subroutine

    subroutine bad_arguments_are_refused()
        type(parlcg_distribution) :: law
        type(parlcg_stream) :: never_made
        type(parlcg_items) :: items
        type(parlcg_key) :: child
        type(parlcg_item) :: item
        real(real64) :: transposed(2, 3)
        character(200) :: message
        integer :: stat

        law = parlcg_distribution("gamma", [-1.0_real64], stat, message)
        call check(stat == PARLCG_BAD_ARGUMENT .and. index(message, "shape is -1") > 0, message)
        child = parlcg_key(2.5, stat, message)
        call check(stat /= 0 .and. index(message, "must be an integer") > 0, message)
        items = parlcg_items(key, [3, -1], stat, message)
        call check(stat /= 0 .and. index(message, "ids must be") > 0, message)
        call parlcg_fill(never_made, 0, cpu, transposed, stat, message)
        call check(stat /= 0 .and. index(message, "stream is null") > 0, message)
        call parlcg_normal(item, transposed(1, 1), stat, message)
        call check(stat /= 0 .and. index(message, "never set") > 0, message)
        items = parlcg_items(key, [3, 1], stat)
        call check(stat == PARLCG_OK, "good ids")
        call parlcg_draw(items, uniform, cpu, transposed, stat, message)
        call check(stat /= 0 .and. index(message, "last dimension") > 0, message)
    end subroutine

end program
