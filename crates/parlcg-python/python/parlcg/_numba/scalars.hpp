// What the scalar functions of a kernel share. Their arguments are those of the Rust library's.
#pragma once

namespace {

struct argument {
    parlcg::uint64_t low, high;

    __device__ double real() const { return parlcg::detail::bit_cast<double>(low); }
    __device__ parlcg::uint128 bits() const { return parlcg::uint128::of_words(high, low); }
    __device__ parlcg::detail::whole_number whole() const {
        if (high >> 63 == 1) return static_cast<parlcg::int64_t>(low);
        return bits();
    }
    template <class T>
    __device__ const T* address() const {
        return reinterpret_cast<const T*>(low);
    }
};

struct text {
    using traits_type = void;
    const argument* given;

    __device__ const char* data() const { return given[0].address<char>(); }
    __device__ parlcg::uint64_t size() const { return given[1].low; }
};

static_assert(sizeof(parlcg::key) == 80 && sizeof(parlcg::pcg64dxsm) <= 48);

__device__ inline const parlcg::key& key(void* subject) {
    return *static_cast<parlcg::key*>(subject);
}

__device__ inline parlcg::pcg64dxsm& item(void* subject) {
    return *static_cast<parlcg::pcg64dxsm*>(subject);
}

template <class T>
__device__ void put(void* out, const T& result) {
    *static_cast<T*>(out) = result;
}

__device__ inline void refuse_replaced() {
    parlcg::detail::require(false,
                            "an item was used after the same call of item() had made another");
}

/// The upper end may be one past the greatest `T`.
template <class T>
__device__ auto range(const argument* ends) {
    const parlcg::uint128 sign = parlcg::uint128(1) << 127;
    const parlcg::uint128 last = ends[1].bits() - 1;
    parlcg::detail::require_range(ends[0].bits() + sign <= last + sign);
    return parlcg::distributions::integers<T>::inclusive(
        ends[0].whole().to<T>(), argument{last.low, last.high}.whole().to<T>());
}

__device__ inline parlcg::tally_view tally(const argument* memory) {
    struct view {
        parlcg::uint64_t address, cells;
    } const parts{memory[0].low, memory[1].low / 4 - parlcg::detail::header_cells};
    return __builtin_bit_cast(parlcg::tally_view, parts);
}

} // namespace
