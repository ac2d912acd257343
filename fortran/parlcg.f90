!> parlcg for Fortran 2008: the same random values for any number of threads, ranks and GPUs.
!>
!> The manual is docs/fortran.md. Use this module alone: the others may change in any release.
module parlcg
    use parlcg_c, only: parlcg_sum, parlcg_checksum, parlcg_queue, &
                        PARLCG_OK, PARLCG_BAD_ARGUMENT, PARLCG_DEVICE_ERROR, PARLCG_NOT_FINITE, &
                        PARLCG_INTERNAL_ERROR, &
                        PARLCG_U32, PARLCG_U64, PARLCG_I32, PARLCG_I64, PARLCG_F32, PARLCG_F64
    use parlcg_arrays
    use parlcg_directions
    use parlcg_generators
    use parlcg_gpu
    use parlcg_handles
    use parlcg_keys
    use parlcg_math
    use parlcg_parameters, only: parlcg_parameter, parlcg_gpu_parameter
    use parlcg_tallies
    use parlcg_totals
    implicit none
end module
