!> Times Fortran's draws beside `random_number`, in the least nanoseconds a value of many runs.
!>
!>   gfortran -O2 -Ibuild/fortran tools/time_draws.f90 -Lbuild -lparlcg_fortran -lparlcg
program time_draws
    use, intrinsic :: iso_fortran_env, only: int64, real64
    use parlcg
    implicit none
    integer, parameter :: n = 4096
    character(*), parameter :: names(8) = [character(32) :: "uniform", "random_number", &
        "uniform, an array", "random_number, an array", "normal", "normal, an array", &
        "exponential", "an item and three normals, each"]
    type(parlcg_key) :: key
    type(parlcg_item) :: item
    real(real64) :: x(n), least
    integer(int64) :: start, finish, rate
    integer :: way, run

    key = parlcg_key(42)
    item = parlcg_item(key, 1)
    do way = 1, size(names)
        least = huge(least)
        do run = 1, 300
            call system_clock(start, rate)
            call fill()
            call system_clock(finish)
            least = min(least, 1d9 * real(finish - start, real64) / real(rate, real64) / n)
        end do
        print "(a, f6.1, ' ns (', g0.3, ')')", names(way), least, x(n - 1)
    end do

contains

    subroutine fill()
        integer :: i

        select case (way)
        case (1)
            do i = 1, n
                call parlcg_uniform(item, x(i))
            end do
        case (2)
            do i = 1, n
                call random_number(x(i))
            end do
        case (3)
            call parlcg_uniform(item, x)
        case (4)
            call random_number(x)
        case (5)
            do i = 1, n
                call parlcg_normal(item, x(i))
            end do
        case (6)
            call parlcg_normal(item, x)
        case (7)
            do i = 1, n
                call parlcg_exponential(item, x(i))
            end do
        case default
            do i = 1, n - 2, 3
                item = parlcg_item(key, i)
                call parlcg_normal(item, x(i:i + 2))
            end do
        end select
    end subroutine

end program
