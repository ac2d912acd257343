!> Random walks in three dimensions, shared among MPI's ranks and OpenMP's threads. Any number of
!> either prints the same bits: `OMP_NUM_THREADS=8 mpirun -n 4 --bind-to none walk`.
program walk
    use, intrinsic :: iso_fortran_env, only: int64, real64
    use mpi_f08
    use parlcg
    implicit none
    integer(int64), parameter :: walkers = 100000
    integer, parameter :: steps = 50
    type(parlcg_key) :: key
    type(parlcg_distribution) :: normal
    type(parlcg_sum) :: total, own
    integer(int64) :: id
    integer :: rank, ranks, thread_support

    call MPI_Init_thread(MPI_THREAD_FUNNELED, thread_support)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)

    key = parlcg_child(parlcg_key(42), "walk")
    normal = parlcg_distribution("normal")

    !$omp parallel firstprivate(own)
    !$omp do schedule(dynamic, 100)
    do id = rank, walkers - 1, ranks
        call parlcg_add(own, end_of_walk(id)**2)
    end do
    !$omp critical
    call parlcg_merge(total, own)
    !$omp end critical
    !$omp end parallel

    total = merged_across_ranks(total)
    if (rank == 0) print "(a, g0.17)", "mean square distance ", parlcg_value(total) / walkers

    call parlcg_free(normal)
    call MPI_Finalize()

contains

    function end_of_walk(walker) result(position)
        integer(int64), intent(in) :: walker
        real(real64) :: position(3), kicks(3, steps)
        type(parlcg_item) :: rng
        integer :: step

        rng = parlcg_item(key, walker)
        call parlcg_draw(rng, normal, kicks)
        position = 0
        do step = 1, steps
            position = position + kicks(:, step)
        end do
    end function

    !> A sum is plain data, and its parts may be merged in any order.
    type(parlcg_sum) function merged_across_ranks(part) result(whole)
        type(parlcg_sum), intent(in) :: part
        type(parlcg_sum) :: parts(ranks)
        integer, parameter :: bytes = storage_size(part) / 8
        integer :: other

        call MPI_Allgather(part, bytes, MPI_BYTE, parts, bytes, MPI_BYTE, MPI_COMM_WORLD)
        do other = 1, ranks
            call parlcg_merge(whole, parts(other))
        end do
    end function

end program
