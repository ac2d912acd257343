/* Every bad argument gives a status and a message, and changes nothing. */

#include <math.h>

#include "check.h"

static parlcg_devices* cpu;
static parlcg_distribution* normal;
static parlcg_stream* stream;
static double values[8];

static void constructors_refuse(void) {
    const double bad[] = {0, -1, 0.5};
    const double too_many_trials[] = {1e18, 1e-18};
    parlcg_devices* devices = NULL;
    parlcg_distribution* law = NULL;
    parlcg_stream* other = NULL;
    REFUSES("list of devices is null", parlcg_devices_new(NULL, 0, &devices));
    REFUSES("not a device", parlcg_devices_new("tpu", 0, &devices));
    REFUSES("thread", parlcg_devices_new("cpu", (size_t)-1, &devices));
    REFUSES("result is null", parlcg_devices_new("cpu", 0, NULL));
    REFUSES("choose from", parlcg_distribution_new("gauss", NULL, 0, &law));
    REFUSES("not UTF-8", parlcg_distribution_new("\xFF", NULL, 0, &law));
    REFUSES("parameters is null", parlcg_distribution_new("normal", NULL, 2, &law));
    REFUSES("deviation is -1", parlcg_distribution_new("normal", bad, 2, &law));
    REFUSES("number of parameters", parlcg_distribution_new("normal", bad, 3, &law));
    REFUSES("integer", parlcg_distribution_new("binomial", too_many_trials, 2, &law));
    const parlcg_parameter close = {
        .array = bad, .count = 3, .value_type = PARLCG_F64, .stride = 1};
    REFUSES("counts bytes", parlcg_distribution_of_arrays("poisson", &close, 1, &law));
    REFUSES("empty", parlcg_distribution_integers(3, 3, &law));
    REFUSES("distribution is null", parlcg_stream_new("pcg64", 1, NULL, &other));
    REFUSES("multiplier", parlcg_stream_new_lcg(9, 1, 8, 1, normal, &other));
    REFUSES("saved generator", parlcg_stream_restore("{", normal, &other));
    REFUSES("item is null", parlcg_stream_of_item(NULL, normal, &other));
    REFUSES("substream length", parlcg_stream_substream(stream, 1, 0, &other));
    REFUSES("past the period", parlcg_stream_substream(stream, 256, 1ULL << 40, &other));
    REFUSES("stride is 0", parlcg_stream_strided(stream, 0, 0, &other));
    CHECK(devices == NULL && law == NULL && other == NULL);
    parlcg_devices_free(devices);
    parlcg_distribution_free(law);
    parlcg_stream_free(other);
}

static void fills_refuse(void) {
    const uint64_t ids[] = {1, 2, 3};
    const parlcg_queue negative = {-1, NULL};
    const parlcg_queue absent = {999, NULL};
    REFUSES("stream is null", parlcg_stream_fill(NULL, 0, cpu, values, 8, PARLCG_F64));
    REFUSES("devices is null", parlcg_stream_fill(stream, 0, NULL, values, 8, PARLCG_F64));
    REFUSES("array is null", parlcg_stream_fill(stream, 0, cpu, NULL, 8, PARLCG_F64));
    REFUSES("aligned", parlcg_stream_fill(stream, 0, cpu, (char*)values + 4, 1, PARLCG_F64));
    REFUSES("negative", parlcg_stream_fill(stream, 0, cpu, values, (size_t)-1, PARLCG_F64));
    REFUSES("not a type", parlcg_stream_fill(stream, 0, cpu, values, PARLCG_F64, 2));
    REFUSES("not i64", parlcg_stream_fill(stream, 0, cpu, values, 8, PARLCG_I64));
    REFUSES("equal rows", parlcg_stream_gather(stream, ids, 3, cpu, values, 8, PARLCG_F64));
    REFUSES("ids is null", parlcg_stream_gather(stream, NULL, 2, cpu, values, 8, PARLCG_F64));
    REFUSES("GPU is -1", parlcg_stream_fill_gpu(stream, 0, negative, values, 8, PARLCG_F64));
    FAILS(PARLCG_DEVICE_ERROR, "",
          parlcg_stream_fill_gpu(stream, 0, absent, values, 8, PARLCG_F64));
    CHECK(values[0] == 0);
}

static void items_refuse(void) {
    const uint64_t ids[] = {1, 2, 3};
    const double ten = 10;
    parlcg_items items = {.ids = ids, .count = 3};
    parlcg_item item = {{0}, {0}};
    parlcg_distribution* shuffle = NULL;
    int64_t order[10];
    REFUSES("never set", parlcg_key_item(items.key, 0, &item));
    REFUSES("never set", parlcg_item_uniform(&item, values));
    REFUSES("never set", parlcg_items_draw(&items, normal, cpu, values, 3, PARLCG_F64));
    OK(parlcg_key_new(1, &items.key));
    OK(parlcg_key_item(items.key, 0, &item));
    const parlcg_item before = item;
    REFUSES("path is null", parlcg_key_child(items.key, NULL, &items.key));
    REFUSES("result is null", parlcg_item_normal(&item, NULL));
    REFUSES("item is null", parlcg_item_draw(NULL, normal, values, 1, PARLCG_F64));
    REFUSES("rows", parlcg_items_draw(&items, normal, cpu, values, 8, PARLCG_F64));
    OK(parlcg_distribution_new("permutation", &ten, 1, &shuffle));
    REFUSES("permutation", parlcg_item_draw(&item, shuffle, order, 10, PARLCG_I64));
    parlcg_distribution_free(shuffle);
    uint64_t children[6] = {1, 2, 3};
    parlcg_items parents = {.key = items.key, .ids = children, .count = 3};
    REFUSES("overlaps", parlcg_items_draw_rows(&parents, normal, cpu, children, 2, PARLCG_F64));
    REFUSES("overlaps", parlcg_items_directions(&parents, cpu, children, 2, PARLCG_F64));
    REFUSES("overlaps",
            parlcg_stream_gather(stream, children + 2, 1, cpu, children, 3, PARLCG_F64));
    REFUSES("overlaps",
            parlcg_items_draw_ahead(&items, children, normal, cpu, children + 2, 1, PARLCG_F64));
    items.first_id = 1;
    REFUSES("both", parlcg_items_draw(&items, normal, cpu, values, 3, PARLCG_F64));
    CHECK(items.steps_taken == 0 && memcmp(&item, &before, sizeof item) == 0);
}

static void totals_refuse(void) {
    const float infinite = INFINITY;
    parlcg_sum total = {{0}, 0, 0};
    REFUSES("sum is null", parlcg_sum_add(NULL, values, 1, PARLCG_F64));
    REFUSES("other sum is null", parlcg_sum_merge(&total, NULL));
    REFUSES("checksum is null", parlcg_checksum_add(NULL, 0, values, 1, PARLCG_F64));
    OK(parlcg_sum_add(&total, &infinite, 1, PARLCG_F32));
    FAILS(PARLCG_NOT_FINITE, "infinite", parlcg_sum_value(&total, values));
    total.digits[7] = 1000;
    REFUSES("all zeros", parlcg_sum_value(&total, values));
    total.digits[1] = 1000;
    REFUSES("all zeros", parlcg_sum_add(&total, values, 1, PARLCG_F64));
}

void bad_arguments_are_refused(void) {
    OK(parlcg_devices_new("cpu", 1, &cpu));
    OK(parlcg_distribution_new("normal", NULL, 0, &normal));
    OK(parlcg_stream_new("rand48", 1, normal, &stream));
    constructors_refuse();
    fills_refuse();
    items_refuse();
    totals_refuse();
    parlcg_stream_free(stream);
    parlcg_distribution_free(normal);
    parlcg_devices_free(cpu);
}
