// A kernel against the Rust library, which works here on our GPU memory and CUDA stream.

#include "answers.hpp"
#include "every_draw.hpp"
#include "gpu.hpp"

namespace {

__global__ void draw_items(std::uint64_t seed, draws* by_item) {
    const std::size_t place = blockIdx.x * blockDim.x + threadIdx.x;
    if (place < item_count) draw_everything(seed, place, by_item[place]);
}

parlcg_queue queue() {
    static cudaStream_t stream = nullptr;
    if (stream == nullptr) check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return {0, stream};
}

/// For that stream alone.
void wait() { check_cuda(cudaStreamSynchronize(static_cast<cudaStream_t>(queue().cuda_stream))); }

void every_draw_agrees() {
    const auto by_item = allocate<draws>(item_count);
    draw_items<<<item_count / 128 + 1, 128>>>(42, by_item.get());
    finish();
    const auto values = allocate<std::uint64_t>(item_count);
    const auto ids = allocate<std::uint64_t>(item_count);
    for (std::size_t place = 0; place < item_count; ++place) ids.get()[place] = first_id + place;

    for (const bool is_listed : {false, true}) {
        check_against_library(42, by_item.get(), [&](auto* items, auto* distribution, auto type) {
            if (is_listed) *items = {items->key, ids.get(), 0, item_count, items->steps_taken};
            ok(parlcg_items_draw_gpu(items, distribution, queue(), values.get(), item_count, type));
            wait();
            return values.get();
        });
    }
}

void fills_gathers_and_sums_agree() {
    constexpr std::size_t count = 100'003;
    constexpr std::uint64_t first = 100'000'000'000;
    parlcg_distribution* normal = nullptr;
    parlcg_stream* stream = nullptr;
    ok(parlcg_distribution_new("normal", nullptr, 0, &normal));
    ok(parlcg_stream_new("pcg64dxsm", 7, normal, &stream));

    const auto values = allocate<double>(count);
    parlcg_sum theirs = {};
    ok(parlcg_stream_fill_gpu(stream, first, queue(), values.get(), count, PARLCG_F64));
    ok(parlcg_sum_add_gpu(&theirs, queue(), values.get(), count, PARLCG_F64));
    parlcg::pcg64dxsm rng(7);
    rng.discard(first);
    parlcg::sum ours;
    for (std::size_t place = 0; place < count; ++place) {
        const auto value = rng.normal<double>();
        ours += value;
        CHECK(values.get()[place] == value);
    }
    double total = 0;
    ok(parlcg_sum_value(&theirs, &total));
    CHECK(total == ours.value());

    const auto ids = allocate<std::uint64_t>(2);
    const auto rows = allocate<double>(4);
    ids.get()[0] = first / 2 + 9;
    ids.get()[1] = first / 2;
    ok(parlcg_stream_gather_gpu(stream, ids.get(), 2, queue(), rows.get(), 4, PARLCG_F64));
    wait();
    CHECK(rows.get()[1] == values.get()[19] && rows.get()[2] == values.get()[0]);

    const parlcg_queue absent = {99, nullptr};
    CHECK(parlcg_stream_fill_gpu(stream, 0, absent, rows.get(), 4, PARLCG_F64) != PARLCG_OK);
    parlcg_stream_free(stream);
    parlcg_distribution_free(normal);
}

void parameters_may_be_arrays() {
    const auto means = allocate<float>(item_count);
    const auto counts = allocate<std::int32_t>(2 * item_count);
    for (std::size_t id = 0; id < item_count; ++id) means.get()[id] = static_cast<float>(id % 37);
    const parlcg_parameter mean = {0, means.get(), item_count, PARLCG_F32, 0, 0};
    parlcg_distribution* poisson = nullptr;
    parlcg_items items = {{}, nullptr, 0, item_count, 0};
    ok(parlcg_distribution_of_arrays("poisson", &mean, 1, &poisson));
    ok(parlcg_key_new(42, &items.key));
    ok(parlcg_items_draw_rows_gpu(&items, poisson, queue(), counts.get(), 2, PARLCG_I32));
    wait();
    for (std::size_t id = 0; id < item_count; ++id) {
        auto rng = parlcg::key(42).item(id);
        CHECK(counts.get()[2 * id] == rng.poisson(means.get()[id]));
        CHECK(counts.get()[2 * id + 1] == rng.poisson(means.get()[id]));
    }

    const auto own_steps = allocate<std::uint64_t>(item_count);
    for (std::size_t id = 0; id < item_count; ++id) own_steps.get()[id] = id * id;
    ok(parlcg_items_draw_ahead_gpu(&items, own_steps.get(), poisson, queue(), counts.get(), 1,
                                   PARLCG_I32));
    wait();
    for (std::size_t id = 0; id < item_count; ++id) {
        auto rng = parlcg::key(42).item(id);
        rng.discard(2 + id * id);
        CHECK(counts.get()[id] == rng.poisson(means.get()[id]));
    }
    parlcg_distribution_free(poisson);
}

/// A replay could not move the items on, so it would repeat their values.
void a_graph_cannot_hold_a_draw() {
    parlcg_distribution* normal = nullptr;
    parlcg_items items = {{}, nullptr, 0, item_count, 0};
    ok(parlcg_distribution_new("normal", nullptr, 0, &normal));
    ok(parlcg_key_new(42, &items.key));
    const auto values = allocate<double>(item_count);
    const auto draw = [&] {
        return parlcg_items_draw_gpu(&items, normal, queue(), values.get(), item_count, PARLCG_F64);
    };

    auto* const stream = static_cast<cudaStream_t>(queue().cuda_stream);
    cudaGraph_t graph = nullptr;
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK(draw() != PARLCG_OK && items.steps_taken == 0);
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphDestroy(graph));

    ok(draw());
    ok(parlcg_queue_wait(queue()));
    CHECK(values.get()[7] == parlcg::key(42).item(7).normal<double>());
    parlcg_distribution_free(normal);
}

__global__ void find_results(const pinned::call* calls, std::uint64_t* results) {
    results[blockIdx.x] = calls[blockIdx.x].result();
}

template <class F>
void functions_agree() {
    const auto calls = calls_in<F>();
    const auto copy = allocate<pinned::call>(calls.size());
    const auto results = allocate<std::uint64_t>(calls.size());
    std::copy(calls.begin(), calls.end(), copy.get());
    find_results<<<static_cast<unsigned>(calls.size()), 1>>>(copy.get(), results.get());
    finish();
    check_against_library(calls, results.get());
}

void directions_agree() {
    parlcg_key key;
    ok(parlcg_key_new(42, &key));
    parlcg_items items = {key, nullptr, 0, item_count, 0};
    const auto theirs = allocate<double>(3 * item_count);
    ok(parlcg_items_directions_gpu(&items, {0, nullptr}, theirs.get(), 3, PARLCG_F64));
    finish();
    const auto last = parlcg::key(42).item(item_count - 1).direction<double, 3>();
    CHECK(std::equal(last.begin(), last.end(), theirs.get() + 3 * (item_count - 1)));
}

__global__ void add_terms(parlcg::tally_view tally) {
    const auto id = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    tally.add(id % tally_cells, tally_term(id));
}

void a_tally_that_all_threads_share_agrees() {
    parlcg::tally tally(tally_cells, 1000);
    const auto copy = allocate<char>(tally.bytes());
    std::memcpy(copy.get(), tally.data(), tally.bytes());
    add_terms<<<tally_terms / 128, 128>>>(tally.view_of(copy.get()));
    finish();
    std::memcpy(tally.data(), copy.get(), tally.bytes());
    check_against_library(tally);
}

} // namespace

int main() {
    if (!has_gpu()) return skipped;
    return run(functions_agree<float>, functions_agree<double>, directions_agree,
               a_tally_that_all_threads_share_agrees, every_draw_agrees,
               fills_gathers_and_sums_agree, parameters_may_be_arrays, a_graph_cannot_hold_a_draw);
}
