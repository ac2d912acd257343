!> Elementary functions that give the same bits everywhere, for `real32` and `real64` of any rank.
module parlcg_math
    use, intrinsic :: iso_c_binding
    implicit none
    private
    public :: parlcg_exp, parlcg_log, parlcg_sin, parlcg_cos, parlcg_pow

    include "generated/function_generics.inc"

contains

    include "generated/functions.inc"

end module
