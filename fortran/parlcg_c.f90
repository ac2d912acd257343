!> The C library as Fortran sees it. `parlcg.h` describes each function; programs use `parlcg`.
module parlcg_c
    use, intrinsic :: iso_c_binding
    implicit none

    include "generated/constants.inc"

    type, bind(c) :: c_key
        integer(c_int32_t) :: words(5) = 0
    end type

    type, bind(c) :: c_item
        integer(c_int64_t) :: state(2) = 0, increment(2) = 0
    end type

    !> A named generator or an LCG. Its `state` is yours to read and set, as `parlcg.h` describes.
    type, bind(c) :: parlcg_generator
        integer(c_int64_t) :: state(6) = 0, lcg(3) = 0, kind = 0
    end type

    type, bind(c) :: c_items
        type(c_key) :: key
        type(c_ptr) :: ids = c_null_ptr
        integer(c_int64_t) :: first_id = 0
        integer(c_size_t) :: count = 0
        integer(c_int64_t) :: steps_taken = 0
    end type

    type, bind(c) :: c_parameter
        real(c_double) :: number = 0
        type(c_ptr) :: array = c_null_ptr
        integer(c_size_t) :: count = 0
        integer(c_int32_t) :: value_type = 0
        integer(c_intptr_t) :: stride = 0
        integer(c_int32_t) :: copy = 0
    end type

    !> A sum that loses nothing. It starts empty, and its bytes may be saved or sent.
    type, bind(c) :: parlcg_sum
        integer(c_int64_t) :: digits(66) = 0, terms = 0, non_finite_terms = 0
    end type

    !> The checksum that `lcg-gen verify` prints. It starts as that of no values.
    type, bind(c) :: parlcg_checksum
        integer(c_int64_t) :: low = 0, high = 0
    end type

    !> A GPU, as `cudaSetDevice` numbers it, and one of its CUDA streams.
    type, bind(c) :: parlcg_queue
        integer(c_int32_t) :: gpu = 0
        type(c_ptr) :: cuda_stream = c_null_ptr
    end type

    interface
        integer(c_int32_t) function c_devices_new(list, threads, out) &
                bind(c, name="parlcg_devices_new")
            import
            character(kind=c_char), intent(in) :: list(*)
            integer(c_size_t), value :: threads
            type(c_ptr), intent(inout) :: out
        end function

        subroutine c_devices_free(devices) bind(c, name="parlcg_devices_free")
            import
            type(c_ptr), value :: devices
        end subroutine

        integer(c_int32_t) function c_distribution_new(name, parameters, count, out) &
                bind(c, name="parlcg_distribution_new")
            import
            character(kind=c_char), intent(in) :: name(*)
            real(c_double), intent(in) :: parameters(*)
            integer(c_size_t), value :: count
            type(c_ptr), intent(inout) :: out
        end function

        integer(c_int32_t) function c_distribution_of_arrays(name, parameters, count, out) &
                bind(c, name="parlcg_distribution_of_arrays")
            import
            character(kind=c_char), intent(in) :: name(*)
            type(c_parameter), intent(in) :: parameters(*)
            integer(c_size_t), value :: count
            type(c_ptr), intent(inout) :: out
        end function

        integer(c_int32_t) function c_distribution_integers(low, high, out) &
                bind(c, name="parlcg_distribution_integers")
            import
            integer(c_int64_t), value :: low, high
            type(c_ptr), intent(inout) :: out
        end function

        subroutine c_distribution_free(distribution) bind(c, name="parlcg_distribution_free")
            import
            type(c_ptr), value :: distribution
        end subroutine

        integer(c_int32_t) function c_stream_new(generator, seed, distribution, out) &
                bind(c, name="parlcg_stream_new")
            import
            character(kind=c_char), intent(in) :: generator(*)
            integer(c_int64_t), value :: seed
            type(c_ptr), value :: distribution
            type(c_ptr), intent(inout) :: out
        end function

        integer(c_int32_t) function c_stream_new_lcg(a, c, m, seed, distribution, out) &
                bind(c, name="parlcg_stream_new_lcg")
            import
            integer(c_int64_t), value :: a, c, m, seed
            type(c_ptr), value :: distribution
            type(c_ptr), intent(inout) :: out
        end function

        integer(c_int32_t) function c_stream_of_item(item, distribution, out) &
                bind(c, name="parlcg_stream_of_item")
            import
            type(c_item), intent(in) :: item
            type(c_ptr), value :: distribution
            type(c_ptr), intent(inout) :: out
        end function

        integer(c_int32_t) function c_stream_substream(stream, index, length, out) &
                bind(c, name="parlcg_stream_substream")
            import
            type(c_ptr), value :: stream
            integer(c_int64_t), value :: index, length
            type(c_ptr), intent(inout) :: out
        end function

        integer(c_int32_t) function c_stream_strided(stream, offset, stride, out) &
                bind(c, name="parlcg_stream_strided")
            import
            type(c_ptr), value :: stream
            integer(c_int64_t), value :: offset, stride
            type(c_ptr), intent(inout) :: out
        end function

        subroutine c_stream_free(stream) bind(c, name="parlcg_stream_free")
            import
            type(c_ptr), value :: stream
        end subroutine

        integer(c_int32_t) function c_stream_fill(stream, first, devices, values, count, &
                value_type) bind(c, name="parlcg_stream_fill")
            import
            type(c_ptr), value :: stream, devices, values
            integer(c_int64_t), value :: first
            integer(c_size_t), value :: count
            integer(c_int32_t), value :: value_type
        end function

        integer(c_int32_t) function c_stream_gather(stream, ids, id_count, devices, &
                values, count, value_type) bind(c, name="parlcg_stream_gather")
            import
            type(c_ptr), value :: stream, devices, values
            integer(c_int64_t), intent(in) :: ids(*)
            integer(c_size_t), value :: id_count, count
            integer(c_int32_t), value :: value_type
        end function

        integer(c_int32_t) function c_stream_checksum(stream, first, devices, count, &
                value_type, out) bind(c, name="parlcg_stream_checksum")
            import
            type(c_ptr), value :: stream, devices
            integer(c_int64_t), value :: first, count
            integer(c_int32_t), value :: value_type
            type(parlcg_checksum), intent(inout) :: out
        end function

        integer(c_int32_t) function c_stream_fill_gpu(stream, first, queue, values, &
                count, value_type) bind(c, name="parlcg_stream_fill_gpu")
            import
            type(c_ptr), value :: stream, values
            integer(c_int64_t), value :: first
            type(parlcg_queue), value :: queue
            integer(c_size_t), value :: count
            integer(c_int32_t), value :: value_type
        end function

        integer(c_int32_t) function c_key_new(seed, out) bind(c, name="parlcg_key_new")
            import
            integer(c_int64_t), value :: seed
            type(c_key), intent(inout) :: out
        end function

        integer(c_int32_t) function c_items_draw_rows(items, distribution, devices, values, &
                width, value_type) bind(c, name="parlcg_items_draw_rows")
            import
            type(c_items), intent(inout) :: items
            type(c_ptr), value :: distribution, devices, values
            integer(c_size_t), value :: width
            integer(c_int32_t), value :: value_type
        end function

        integer(c_int32_t) function c_items_draw_gpu(items, distribution, queue, values, &
                count, value_type) bind(c, name="parlcg_items_draw_gpu")
            import
            type(c_items), intent(inout) :: items
            type(c_ptr), value :: distribution, values
            type(parlcg_queue), value :: queue
            integer(c_size_t), value :: count
            integer(c_int32_t), value :: value_type
        end function

        integer(c_int32_t) function c_items_draw_rows_gpu(items, distribution, queue, values, &
                width, value_type) bind(c, name="parlcg_items_draw_rows_gpu")
            import
            type(c_items), intent(inout) :: items
            type(c_ptr), value :: distribution, values
            type(parlcg_queue), value :: queue
            integer(c_size_t), value :: width
            integer(c_int32_t), value :: value_type
        end function

        integer(c_int32_t) function c_queue_wait(queue) bind(c, name="parlcg_queue_wait")
            import
            type(parlcg_queue), value :: queue
        end function

        integer(c_int32_t) function c_sum_add(total, values, count, value_type) &
                bind(c, name="parlcg_sum_add")
            import
            type(parlcg_sum), intent(inout) :: total
            type(c_ptr), value :: values
            integer(c_size_t), value :: count
            integer(c_int32_t), value :: value_type
        end function

        integer(c_int32_t) function c_sum_add_gpu(total, queue, values, count, value_type) &
                bind(c, name="parlcg_sum_add_gpu")
            import
            type(parlcg_sum), intent(inout) :: total
            type(parlcg_queue), value :: queue
            type(c_ptr), value :: values
            integer(c_size_t), value :: count
            integer(c_int32_t), value :: value_type
        end function

        integer(c_int32_t) function c_sum_merge(total, other) bind(c, name="parlcg_sum_merge")
            import
            type(parlcg_sum), intent(inout) :: total
            type(parlcg_sum), intent(in) :: other
        end function

        integer(c_int32_t) function c_sum_value(total, out) bind(c, name="parlcg_sum_value")
            import
            type(parlcg_sum), intent(in) :: total
            real(c_double), intent(inout) :: out
        end function

        integer(c_int32_t) function c_checksum_add(checksum, first, values, count, value_type) &
                bind(c, name="parlcg_checksum_add")
            import
            type(parlcg_checksum), intent(inout) :: checksum
            integer(c_int64_t), value :: first
            type(c_ptr), value :: values
            integer(c_size_t), value :: count
            integer(c_int32_t), value :: value_type
        end function

        integer(c_int32_t) function c_checksum_merge(checksum, other) &
                bind(c, name="parlcg_checksum_merge")
            import
            type(parlcg_checksum), intent(inout) :: checksum
            type(parlcg_checksum), value :: other
        end function
    end interface
end module
