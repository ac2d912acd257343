/* Particles scatter back and forth in a rod until they leave it. MPI's ranks share them, and any
 * number of ranks prints the same bits: `mpirun -n 4 transport`.
 *
 * Each particle carries its generator, so a bank of particles is its own checkpoint. */

#include <math.h>
#include <mpi.h>
#include <parlcg/parlcg.h>
#include <stdio.h>

static const uint64_t particle_count = 200000;
static const double rod_length = 3; /* In mean free paths. */

typedef struct particle {
    parlcg_item rng;
    double position, direction;
} particle;

enum { TRANSMITTED, DISTANCE, TALLIES };

static void check(parlcg_status status) {
    if (status == PARLCG_OK) return;
    (void)fprintf(stderr, "error: %s\n", parlcg_last_error());
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static void score(parlcg_sum* tally, double term) {
    check(parlcg_sum_add(tally, &term, 1, PARLCG_F64));
}

static void follow(particle p, parlcg_sum tallies[TALLIES]) {
    for (;;) {
        double flight = 0;
        check(parlcg_item_exponential(&p.rng, &flight));
        const double next = p.position + p.direction * flight;
        const double inside = fmin(fmax(next, 0), rod_length);
        score(&tallies[DISTANCE], fabs(inside - p.position));
        if (next >= rod_length) score(&tallies[TRANSMITTED], 1);
        if (next < 0 || next >= rod_length) return;

        double turn = 0;
        check(parlcg_item_uniform(&p.rng, &turn));
        p.position = next;
        p.direction = turn < 0.5 ? 1 : -1;
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature. */
static void merge_sums(void* others, void* totals, int* count, MPI_Datatype* type) {
    (void)type;
    for (int at = 0; at < *count; ++at) {
        check(parlcg_sum_merge((parlcg_sum*)totals + at, (const parlcg_sum*)others + at));
    }
}

/* MPI may merge the ranks' sums in any order, because none rounds. */
static void merge_across_ranks(parlcg_sum* sums, int count) {
    MPI_Datatype sum_type = MPI_DATATYPE_NULL;
    MPI_Op merge = MPI_OP_NULL;
    MPI_Type_contiguous((int)(sizeof *sums / sizeof(uint64_t)), MPI_UINT64_T, &sum_type);
    MPI_Type_commit(&sum_type);
    MPI_Op_create(merge_sums, 1, &merge);
    MPI_Allreduce(MPI_IN_PLACE, sums, count, sum_type, merge, MPI_COMM_WORLD);
    MPI_Op_free(&merge);
    MPI_Type_free(&sum_type);
}

static double mean(const parlcg_sum* tally) {
    double total = 0;
    check(parlcg_sum_value(tally, &total));
    return total / (double)particle_count;
}

int main(int argc, char** argv) {
    int rank = 0;
    int ranks = 1;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    parlcg_key flights;
    check(parlcg_key_new(42, &flights));
    check(parlcg_key_child(flights, "flights", &flights));

    parlcg_sum tallies[TALLIES] = {0};
    for (uint64_t id = (uint64_t)rank; id < particle_count; id += (uint64_t)ranks) {
        particle born = {.position = 0, .direction = 1};
        check(parlcg_key_item(flights, id, &born.rng));
        follow(born, tallies);
    }
    merge_across_ranks(tallies, TALLIES);

    if (rank == 0) {
        printf("transmitted %.17g, mean distance %.17g\n", mean(&tallies[TRANSMITTED]),
               mean(&tallies[DISTANCE]));
    }
    MPI_Finalize();
    return 0;
}
