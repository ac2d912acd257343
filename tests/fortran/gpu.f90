!> The Fortran module's work on GPU memory, against its work on the host.
program test_gpu
    use, intrinsic :: iso_c_binding
    use parlcg
    implicit none
    integer, parameter :: count = 1000, skipped = 77
    type(parlcg_devices) :: cpu
    type(parlcg_distribution) :: words, counts
    type(parlcg_stream) :: stream
    type(parlcg_items) :: items
    type(parlcg_sum) :: on_gpu, on_host
    type(c_ptr) :: address, ids_address
    integer(c_int64_t), pointer :: values(:), ids(:)
    integer(c_int64_t) :: expected(count)

    interface
        integer(c_int) function allocate_managed(address, bytes, flags) &
            bind(c, name="cudaMallocManaged")
            import
            type(c_ptr), intent(out) :: address
            integer(c_size_t), value :: bytes
            integer(c_int), value :: flags
        end function

        integer(c_int) function kick(key, values, count) bind(c)
            import
            type(parlcg_key), value :: key
            type(c_ptr), value :: values
            integer(c_int), value :: count
        end function
    end interface

    if (allocate_managed(address, c_sizeof(expected), 1) /= 0) stop skipped
    if (allocate_managed(ids_address, c_sizeof(expected), 1) /= 0) error stop "no memory"
    call c_f_pointer(address, values, [count])
    call c_f_pointer(ids_address, ids, [count])
    cpu = parlcg_devices("cpu")
    words = parlcg_integers(0_c_int64_t, 10_c_int64_t**12)
    stream = parlcg_stream("pcg64", 42, words)

    call parlcg_fill_gpu(stream, 5, parlcg_queue(gpu=0), address, count, PARLCG_I64)
    call parlcg_fill(stream, 5, cpu, expected)
    call check_values()

    call parlcg_add_gpu(on_gpu, parlcg_queue(), address, count, PARLCG_I64)
    call parlcg_add(on_host, expected)
    if (abs(parlcg_value(on_gpu) - parlcg_value(on_host)) > 0) error stop "the sums differ"

    ids = expected
    items = parlcg_items(parlcg_key(1), 0, count)
    call parlcg_draw_gpu(items, words, parlcg_queue(), address, count, PARLCG_I64, ids_address)
    items = parlcg_items(parlcg_key(1), expected)
    call parlcg_draw(items, words, cpu, expected)
    call check_values()

    counts = parlcg_distribution("poisson", parlcg_gpu_parameter(ids_address, count, PARLCG_I64))
    items = parlcg_items(parlcg_key(1), 0, count)
    call parlcg_draw_gpu(items, counts, parlcg_queue(), address, count, PARLCG_I64)
    call parlcg_wait(parlcg_queue())
    counts = parlcg_distribution("poisson", parlcg_parameter(ids))
    items = parlcg_items(parlcg_key(1), 0, count)
    call parlcg_draw(items, counts, cpu, expected)
    call check_values()

    if (kick(parlcg_child(parlcg_key(1), "kick"), address, count) /= 0) error stop "the kernel failed"
    items = parlcg_items(parlcg_child(parlcg_key(1), "kick"), 0, count)
    call parlcg_draw(items, words, cpu, expected)
    call check_values()

    items = parlcg_items(parlcg_key(1), 0, 0)
    call parlcg_draw_gpu(items, words, parlcg_queue(), c_null_ptr, 0, PARLCG_I64, width=3)
    if (parlcg_steps_taken(items) /= 6) error stop "an empty draw lost count"

contains

    subroutine check_values()
        call parlcg_wait(parlcg_queue())
        if (any(values /= expected)) error stop "the values differ"
    end subroutine

end program
