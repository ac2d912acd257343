/* The C library, as a C99 program uses it. Expected values come from the C library's own drand48,
 * from NumPy and from the pinned checksums. */
#define _XOPEN_SOURCE 700 /* NOLINT: POSIX chose the name. */

#include <fenv.h>
#include <math.h>
#include <pthread.h>

#include "check.h"

enum { COUNT = 10007, THREADS = 4 };

static parlcg_devices* devices;
static parlcg_distribution* uniform;
static parlcg_stream* stream;
static double expected[COUNT];

static void fills_match_drand48(void) {
    static double values[COUNT];
    OK(parlcg_stream_fill(stream, 5, devices, values, COUNT - 5, PARLCG_F64));
    for (int at = 5; at < COUNT; ++at) CHECK(values[at - 5] == expected[at]);
    OK(parlcg_stream_fill(stream, 0, devices, NULL, 0, PARLCG_F64));

    const uint64_t ids[] = {907, 4};
    OK(parlcg_stream_gather(stream, ids, 2, devices, values, 6, PARLCG_F64));
    CHECK(values[2] == expected[907 * 3 + 2] && values[3] == expected[12]);
    OK(parlcg_stream_gather(stream, NULL, 0, devices, NULL, 0, PARLCG_F64));
}

static double value_at(const parlcg_stream* of, uint64_t index) {
    double value = -1;
    OK(parlcg_stream_fill(of, index, devices, &value, 1, PARLCG_F64));
    return value;
}

static void streams_derive_from_others(void) {
    parlcg_stream* substream = NULL;
    parlcg_stream* lane = NULL;
    parlcg_stream* sparser = NULL;
    OK(parlcg_stream_substream(stream, 3, 1000, &substream));
    OK(parlcg_stream_strided(substream, 2, 7, &lane));
    OK(parlcg_stream_strided(lane, 1, 2, &sparser));
    REFUSES("do not nest", parlcg_stream_substream(substream, 1, 10, &lane));
    REFUSES("do not nest", parlcg_stream_substream(sparser, 1, 10, &lane));
    parlcg_stream_free(substream);
    CHECK(value_at(lane, 10) == expected[3072] && value_at(sparser, 10) == expected[3149]);
    parlcg_stream_free(lane);
    parlcg_stream_free(sparser);

    OK(parlcg_stream_new_lcg(0x5DEECE66D, 11, 1ULL << 48, 42 << 16 | 0x330E, uniform, &lane));
    CHECK(value_at(lane, 99) == expected[99]);
    parlcg_stream_free(lane);
}

static void native_draws_match_lrand48(void) {
    parlcg_distribution* native = NULL;
    parlcg_stream* natives = NULL;
    int32_t value = 0;
    OK(parlcg_distribution_new("native", NULL, 0, &native));
    OK(parlcg_stream_new("rand48", 42, native, &natives));
    parlcg_distribution_free(native);
    OK(parlcg_stream_fill(natives, 0, devices, &value, 1, PARLCG_I32));
    srand48(42);
    CHECK(value == lrand48());
    REFUSES("native draws are u32", parlcg_stream_fill(natives, 0, devices, &value, 1, PARLCG_F32));
    parlcg_stream_free(natives);
}

static void checksums_add_up(void) {
    parlcg_checksum whole = {0, 0};
    parlcg_checksum head = {0, 0};
    parlcg_checksum tail = {0, 0};
    OK(parlcg_stream_checksum(stream, 0, devices, COUNT, PARLCG_F64, &whole));
    CHECK(whole.high == 0xe30afaa49d101b8d && whole.low == 0xa8abce67a442b419);
    OK(parlcg_checksum_add(&head, 0, expected, 100, PARLCG_F64));
    OK(parlcg_checksum_add(&tail, 100, expected + 100, COUNT - 100, PARLCG_F64));
    OK(parlcg_checksum_merge(&tail, head));
    CHECK(tail.high == whole.high && tail.low == whole.low);
}

static void sums_lose_nothing(void) {
    const double large[] = {1e100, 0.25};
    const float small = 0.5F;
    const double back[] = {-2e100};
    parlcg_sum total = {{0}, 0, 0};
    double value = 0;
    OK(parlcg_sum_add(&total, large, 2, PARLCG_F64));
    OK(parlcg_sum_add(&total, &small, 1, PARLCG_F32));
    OK(parlcg_sum_merge(&total, &total));
    OK(parlcg_sum_add(&total, back, 1, PARLCG_F64));
    OK(parlcg_sum_value(&total, &value));
    CHECK(value == 1.5 && total.terms == 7);
}

static void a_sum_is_the_same_term_by_term(void) {
    parlcg_sum totals[2] = {{{0}, 0, 0}, {{0}, 0, 0}};
    double terms[1000];
    double values[2] = {0, 1};
    for (int at = 0; at < 1000; ++at) {
        terms[at] = ldexp(expected[at] - 0.5, at % 2 == 0 ? at - 1074 : at % 70);
        OK(parlcg_sum_add(&totals[0], &terms[at], 1, PARLCG_F64));
    }
    OK(parlcg_sum_add(&totals[1], terms, 1000, PARLCG_F64));
    for (int at = 0; at < 2; ++at) OK(parlcg_sum_value(&totals[at], &values[at]));
    CHECK(values[0] == values[1] && totals[0].terms == 1000);
    terms[0] = HUGE_VAL;
    OK(parlcg_sum_add(&totals[0], terms, 1, PARLCG_F64));
    FAILS(PARLCG_NOT_FINITE, "infinite", parlcg_sum_value(&totals[0], values));
}

static void a_generator_steps_and_jumps(void) {
    parlcg_generator rng;
    double value = 0;
    OK(parlcg_generator_new("rand48", 42, &rng));
    OK(parlcg_generator_jump(&rng, 99));
    OK(parlcg_generator_uniform(&rng, &value));
    CHECK(value == expected[99]);

    /* A program that keeps its own seed. */
    const uint64_t a = 2806196910506780709;
    const uint64_t m = (uint64_t)1 << 63;
    uint64_t seed = 12345;
    uint64_t next = 0;
    OK(parlcg_generator_new_lcg(a, 1, m, 1, &rng));
    rng.state[0] = seed;
    for (int step = 0; step < 1001; ++step) seed = (a * seed + 1) % m;
    OK(parlcg_generator_jump(&rng, 1000));
    OK(parlcg_generator_next(&rng, &next));
    CHECK(next == seed && rng.state[0] == seed);

    rng.state[0] = m;
    REFUSES("the state", parlcg_generator_next(&rng, &next));
    rng.kind = 0;
    REFUSES("never set", parlcg_generator_jump(&rng, 1));
    OK(parlcg_generator_new("minstd", 1, &rng));
    rng.state[0] = 0;
    REFUSES("for ever", parlcg_generator_next(&rng, &next));
    REFUSES("choose from", parlcg_generator_new("mt19937", 1, &rng));
    REFUSES("multiplier", parlcg_generator_new_lcg(7, 1, 5, 1, &rng));
}

static void an_item_draws_alone_as_in_a_crowd(void) {
    const double weights[] = {1, 0, 3};
    const uint64_t ids[] = {4, 907};
    parlcg_distribution* laws[4] = {uniform};
    OK(parlcg_distribution_new("normal", NULL, 0, &laws[1]));
    OK(parlcg_distribution_new("exponential", NULL, 0, &laws[2]));
    OK(parlcg_distribution_new("categorical", weights, 3, &laws[3]));

    parlcg_items items = {.ids = ids, .count = 2};
    parlcg_item item;
    OK(parlcg_key_new(42, &items.key));
    OK(parlcg_key_item(items.key, 0, &item));
    const parlcg_item checkpoint = item;
    double alone[3];
    OK(parlcg_item_uniform(&item, alone));
    CHECK(alone[0] == 0.6684007764691958); /* Generator(PCG64DXSM(42)).random() */
    parlcg_stream* of_item = NULL;
    OK(parlcg_stream_of_item(&checkpoint, uniform, &of_item));
    CHECK(value_at(of_item, 0) == alone[0]);
    REFUSES("do not nest", parlcg_stream_substream(of_item, 1, 0, &of_item));
    parlcg_stream_free(of_item);

    OK(parlcg_key_item(items.key, 907, &item));
    OK(parlcg_item_uniform(&item, &alone[0]));
    OK(parlcg_item_normal(&item, &alone[1]));
    OK(parlcg_item_exponential(&item, &alone[2]));
    for (int law = 0; law < 3; ++law) {
        double together[2];
        OK(parlcg_items_draw(&items, laws[law], devices, together, 2, PARLCG_F64));
        CHECK(together[1] == alone[law]);
    }
    int32_t choices[50];
    int32_t rows[2][50];
    OK(parlcg_item_draw(&item, laws[3], choices, 50, PARLCG_I32));
    OK(parlcg_items_draw(&items, laws[3], devices, rows, 100, PARLCG_I32));
    CHECK(memcmp(choices, rows[1], sizeof choices) == 0);
    for (int law = 1; law < 4; ++law) parlcg_distribution_free(laws[law]);
}

/* Each value is what its own parameters give as numbers. */
static void parameters_may_be_arrays(void) {
    struct {
        char kind;
        float mean;
    } atoms[2] = {{'C', 3}, {'O', -7}};
    double kicks[2][3] = {{1, 2, 3}, {4, 5, 6}};
    double standard[2][3];
    const parlcg_parameter parameters[] = {
        {.array = &atoms[0].mean, .count = 2, .value_type = PARLCG_F32, .stride = sizeof atoms[0]},
        {.array = kicks, .count = 6, .value_type = PARLCG_F64}};
    parlcg_distribution* varying = NULL;
    parlcg_distribution* normal = NULL;
    OK(parlcg_distribution_of_arrays("normal", parameters, 2, &varying));
    OK(parlcg_distribution_new("normal", NULL, 0, &normal));

    parlcg_items items = {.count = 2};
    OK(parlcg_key_new(42, &items.key));
    parlcg_items twins = items;
    OK(parlcg_items_draw_rows(&items, varying, devices, kicks, 3, PARLCG_F64));
    OK(parlcg_items_draw_rows(&twins, normal, devices, standard, 3, PARLCG_F64));
    CHECK(kicks[0][0] == 3 + standard[0][0] && kicks[1][0] == -7 + 4 * standard[1][0]);
    kicks[0][0] = kicks[0][1] = 1;
    kicks[0][2] = -1;
    REFUSES("at index 2", parlcg_items_draw_rows(&items, varying, devices, kicks, 3, PARLCG_F64));
    REFUSES("6 elements", parlcg_items_draw_rows(&items, varying, devices, kicks, 2, PARLCG_F64));
    CHECK(items.steps_taken == 3 && kicks[0][0] == 1);
    parlcg_distribution_free(varying);
    parlcg_distribution_free(normal);
}

static void items_may_go_at_their_own_pace(void) {
    const uint64_t ids[] = {7, 7};
    const uint64_t own_steps[] = {2, 0};
    double row[4];
    double ahead[2];
    parlcg_distribution* normal = NULL;
    OK(parlcg_distribution_new("normal", NULL, 0, &normal));

    parlcg_items items = {.ids = ids, .count = 1};
    OK(parlcg_key_new(42, &items.key));
    OK(parlcg_items_draw_rows(&items, normal, devices, row, 4, PARLCG_F64));
    items.count = 2;
    items.steps_taken = 1;
    OK(parlcg_items_draw_ahead(&items, own_steps, normal, devices, ahead, 1, PARLCG_F64));
    CHECK(ahead[0] == row[3] && ahead[1] == row[1] && items.steps_taken == 2);
    REFUSES("list of steps",
            parlcg_items_draw_ahead(&items, NULL, normal, devices, ahead, 1, PARLCG_F64));
    parlcg_distribution_free(normal);
}

static void a_stream_may_have_arrays_too(void) {
    const int32_t highs[] = {2, 4, 8};
    const uint64_t ids[] = {5};
    const parlcg_parameter ends[] = {{.number = 0},
                                     {.array = highs, .count = 3, .value_type = PARLCG_I32}};
    parlcg_distribution* varying = NULL;
    parlcg_stream* scaled = NULL;
    OK(parlcg_distribution_of_arrays("uniform", ends, 2, &varying));
    OK(parlcg_stream_new("rand48", 42, varying, &scaled));
    parlcg_distribution_free(varying);

    double values[2][3];
    parlcg_checksum sum;
    OK(parlcg_stream_fill(scaled, 7, devices, values[0], 3, PARLCG_F64));
    OK(parlcg_stream_gather(scaled, ids, 1, devices, values[1], 3, PARLCG_F64));
    for (int at = 0; at < 3; ++at) {
        CHECK(values[0][at] == highs[at] * expected[7 + at]);
        CHECK(values[1][at] == highs[at] * expected[15 + at]);
    }
    REFUSES("no arrays", parlcg_stream_checksum(scaled, 0, devices, 3, PARLCG_F64, &sum));
    parlcg_stream_free(scaled);
}

static void an_empty_rank_keeps_count_or_says_that_it_has_not(void) {
    parlcg_items items = {.count = 0};
    parlcg_item item;
    double row[4];
    double next = 0;
    OK(parlcg_key_new(42, &items.key));
    OK(parlcg_items_draw_rows(&items, uniform, devices, NULL, 3, PARLCG_F64));
    items.count = 1;
    OK(parlcg_items_draw_rows(&items, uniform, devices, &next, 1, PARLCG_F64));
    OK(parlcg_key_item(items.key, 0, &item));
    OK(parlcg_item_draw(&item, uniform, row, 4, PARLCG_F64));
    CHECK(next == row[3] && items.steps_taken == 4);

    items.count = 0;
    OK(parlcg_items_draw(&items, uniform, devices, NULL, 0, PARLCG_F64));
    items.count = 1;
    REFUSES("draw_rows", parlcg_items_draw(&items, uniform, devices, &next, 1, PARLCG_F64));
}

static void the_callers_rounding_changes_nothing_and_stays(void) {
    const double parameters[] = {0.1, 0.7};
    parlcg_distribution* lognormal = NULL;
    parlcg_stream* values = NULL;
    parlcg_checksum sums[2];
    OK(parlcg_distribution_new("lognormal", parameters, 2, &lognormal));
    OK(parlcg_stream_new("pcg64", 1, lognormal, &values));
    CHECK(fesetround(FE_UPWARD) == 0);
    OK(parlcg_stream_checksum(values, 0, devices, COUNT, PARLCG_F64, &sums[0]));
    volatile double one = 1;
    CHECK(one + 0x1p-99 * one > 1 && fesetround(FE_TONEAREST) == 0);
    OK(parlcg_stream_checksum(values, 0, devices, COUNT, PARLCG_F64, &sums[1]));
    CHECK(memcmp(&sums[0], &sums[1], sizeof sums[0]) == 0);
    parlcg_stream_free(values);
    parlcg_distribution_free(lognormal);
}

static void nor_does_it_change_single_draws(void) {
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    static double values[4][100][4];
    for (int mode = 0; mode < 4; ++mode) {
        parlcg_key key;
        parlcg_item item;
        parlcg_generator rng;
        CHECK(fesetround(modes[mode]) == 0);
        OK(parlcg_key_new(1, &key) || parlcg_key_item(key, 0, &item));
        OK(parlcg_generator_new("minstd", 1, &rng));
        for (int at = 0; at < 100; ++at) {
            double* row = values[mode][at];
            OK(parlcg_item_uniform(&item, row) || parlcg_item_normal(&item, row + 1));
            OK(parlcg_item_exponential(&item, row + 2) || parlcg_generator_uniform(&rng, row + 3));
        }
    }
    for (int at = 0; at < 3 * 400; ++at) {
        CHECK(values[at / 400][at / 4 % 100][at % 4] == values[3][at / 4 % 100][at % 4]);
    }
}

/* What a release wrote to a checkpoint, for the seed 42. Never change these. */
static void released_structs_are_read(void) {
    const parlcg_key key = {{1662858758, 128880814, 1875164712, 753753205, 2026180005}};
    parlcg_item items[2] = {
        {{0xacbc7c9d68860ac8, 0xcea44f6798798f2a}, {0x66caf2e28d25abff, 0xfa505436c9a8416e}}};
    const parlcg_sum total = {.digits = {[32] = 0x5000000000000}, .terms = 2};
    double value = 0;
    OK(parlcg_key_item(key, 0, &items[1]));
    for (int at = 0; at < 2; ++at) {
        OK(parlcg_item_uniform(&items[at], &value));
        CHECK(value == 0.6684007764691958);
    }
    OK(parlcg_sum_value(&total, &value));
    CHECK(value == 1.25);
}

static void a_path_may_be_given_in_parts(void) {
    parlcg_key whole;
    parlcg_key parts;
    OK(parlcg_key_new(42, &whole));
    OK(parlcg_key_child(whole, "kick/25", &whole));
    OK(parlcg_key_new_wide(0, 42, &parts));
    OK(parlcg_key_child(parts, "kick", &parts));
    OK(parlcg_key_child_number(parts, 25, &parts));
    CHECK(memcmp(&whole, &parts, sizeof whole) == 0);
}

static void* use_shared_handles(void* shared) {
    CHECK(*parlcg_last_error() == '\0');
    for (int at = 0; at < COUNT; at += 17) CHECK(value_at(shared, (uint64_t)at) == expected[at]);
    REFUSES("null", parlcg_key_new(1, NULL));
    return NULL;
}

static void threads_share_handles_but_not_errors(void) {
    parlcg_stream* unused = NULL;
    pthread_t threads[THREADS];
    OK(parlcg_stream_new("rand48", 42, uniform, &unused));
    REFUSES("no generator", parlcg_stream_new("rand49", 42, uniform, &unused));
    for (int at = 0; at < THREADS; ++at) {
        CHECK(pthread_create(&threads[at], NULL, use_shared_handles, unused) == 0);
    }
    for (int at = 0; at < THREADS; ++at) pthread_join(threads[at], NULL);
    CHECK(strstr(parlcg_last_error(), "no generator") != NULL);
    parlcg_stream_free(unused);
}

static void a_tally_is_exact_and_refuses_at_once(void) {
    const uint64_t positions[] = {1, 1, 1, 2};
    const double terms[] = {1e20, 0.1, -1e20, 1};
    double values[2];
    parlcg_tally* tally = NULL;
    OK(parlcg_tally_new(2, 1e20, &tally));
    OK(parlcg_tally_add_all(tally, positions, terms, 3));
    parlcg_tally* twin = NULL;
    OK(parlcg_tally_new(2, 1e20, &twin));
    OK(parlcg_tally_add_all(twin, positions, terms, 3));
    OK(parlcg_tally_merge(tally, twin));
    parlcg_tally_free(twin);
    REFUSES("both are one", parlcg_tally_merge(tally, tally));
    REFUSES("term 3 has the position 2", parlcg_tally_add_all(tally, positions, terms, 4));
    REFUSES("bound", parlcg_tally_add(tally, 0, 2e20));
    REFUSES("needs 2", parlcg_tally_values(tally, values, 1));
    OK(parlcg_tally_values(tally, values, 2));
    CHECK(values[0] == 0 && values[1] == 0.2);
    parlcg_tally_free(tally);
}

int main(void) {
    srand48(42);
    for (int at = 0; at < COUNT; ++at) expected[at] = drand48();
    OK(parlcg_devices_new("cpu,cpu,cpu", 0, &devices));
    OK(parlcg_distribution_new("uniform", NULL, 0, &uniform));
    OK(parlcg_stream_new("rand48", 42, uniform, &stream));

    fills_match_drand48();
    streams_derive_from_others();
    native_draws_match_lrand48();
    checksums_add_up();
    sums_lose_nothing();
    a_sum_is_the_same_term_by_term();
    a_generator_steps_and_jumps();
    a_tally_is_exact_and_refuses_at_once();
    an_item_draws_alone_as_in_a_crowd();
    parameters_may_be_arrays();
    items_may_go_at_their_own_pace();
    a_stream_may_have_arrays_too();
    an_empty_rank_keeps_count_or_says_that_it_has_not();
    the_callers_rounding_changes_nothing_and_stays();
    nor_does_it_change_single_draws();
    released_structs_are_read();
    a_path_may_be_given_in_parts();
    threads_share_handles_but_not_errors();
    bad_arguments_are_refused();

    parlcg_stream_free(stream);
    parlcg_distribution_free(uniform);
    parlcg_devices_free(devices);
    return EXIT_SUCCESS;
}
