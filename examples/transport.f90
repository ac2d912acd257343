!> A shower of particles in a box, and its flux on a mesh, shared among MPI's ranks:
!> `mpirun -n 3 transport_mpi`. The other `transport` programs are the same problem, and all print
!> transport.txt to the last digit.
!>
!> Link it with parlcg::strict, or else `place + flight * heading` may be fused.
program transport
    use, intrinsic :: iso_fortran_env, only: int64, real64
    use mpi_f08
    use parlcg
    implicit none
    integer, parameter :: sources = 20000
    !> The box has this side, and each cell of the mesh is a column through it with a side of 1.
    integer, parameter :: side = 4
    real(real64), parameter :: cutoff = 0.05d0
    type(parlcg_key) :: key
    type(parlcg_tally) :: flux
    integer(int64), allocatable :: words(:)
    integer :: rank, ranks, id

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)

    key = parlcg_child(parlcg_key(42), "shower")
    flux = parlcg_tally(side * side, 1d0)
    do id = rank, sources - 1, ranks
        call follow(parlcg_item(key, id), [1.5d0, 1.75d0, 2d0], 1d0)
    end do

    ! Integers add up alike in any order.
    words = parlcg_words(flux)
    call MPI_Allreduce(MPI_IN_PLACE, words, size(words), MPI_INTEGER8, MPI_SUM, MPI_COMM_WORLD)
    call parlcg_free(flux)
    flux = parlcg_tally(words)
    if (rank == 0) print "(4f23.20)", parlcg_values(flux) / sources

    call parlcg_free(flux)
    call MPI_Finalize()

contains

    !> Follows a particle and its secondaries until they leave the box or fall below the cutoff.
    recursive subroutine follow(item, birthplace, first_energy)
        type(parlcg_item), intent(in) :: item
        real(real64), intent(in) :: birthplace(3), first_energy
        type(parlcg_item) :: rng, secondary
        real(real64) :: place(3), heading(3), energy, free_path, flight, share

        rng = item
        place = birthplace
        energy = first_energy
        do while (energy > cutoff)
            free_path = parlcg_pow(energy, 0.7d0)
            call parlcg_direction(rng, heading)
            call parlcg_exponential(rng, flight)
            flight = free_path * flight
            place = place + flight * heading
            if (any(place < 0 .or. place >= side)) return
            call parlcg_add(flux, side * int(place(1)) + int(place(2)) + 1, free_path)

            ! Each collision hands up to half of what is left to a secondary.
            energy = energy * parlcg_exp(-0.1d0 * flight)
            call parlcg_uniform(rng, share)
            share = (0.5d0 * energy) * share
            energy = energy - share
            call parlcg_birth(key, rng, secondary)
            call follow(secondary, place, share)
        end do
    end subroutine

end program
