// One lane's share of a pinned checksum. The host and every device compile this.
#pragma once

#include "../generators.hpp"
#include "function.hpp"

namespace pinned {

using parlcg::int32_t;
using parlcg::int64_t;
using parlcg::uint128;
using parlcg::uint32_t;
using parlcg::uint64_t;

inline constexpr int values = 10'007;
/// Odd, so that a lane of 32-bit PCG64 values meets both halves of a step.
inline constexpr int lanes = 157;
inline constexpr int most_in_lane = (values + lanes - 1) / lanes;

enum class type : unsigned char { native, u32, u64, i32, i64, f32, f64 };

enum class law : unsigned char {
    raw,
    uniform,
    normal,
    exponential,
    exponential_scale,
    lognormal,
    gamma,
    beta,
    chisquare,
    t,
    weibull,
    truncated_normal,
    bernoulli,
    binomial,
    geometric,
    poisson,
};

struct stream {
    int generator;
    type value_type;
    law distribution;
    /// The parameters as floats, and as integers modulo 2^64.
    double reals[4];
    uint64_t wholes[2];
    uint128 first;
};

/// Values `first`, `first + lanes` and so on of one generator.
struct share {
    int generator;
    uint128 first;
    int count;
};

/// Writes a share's inputs, when it is shown its generator.
template <class Source, class Input>
struct filler {
    const share& own;
    Input* inputs;
    int place;

    template <class Generator>
    PARLCG_INLINE void operator()(const char* /*name*/, type_tag<Generator> /*tag*/) {
        if (place++ != own.generator) return;
        auto next = Generator(42).leapfrog(own.first, lanes, Source{});
        for (int at = 0; at < own.count; ++at) inputs[at] = next();
    }
};

/// The generators and the distributions are compiled apart, which spares their product.
PARLCG_ROUTINE
template <class Source, class Input>
PARLCG_COLD void fill(const share& own, Input* inputs) {
    for_each_generator(filler<Source, Input>{own, inputs, 0});
}

PARLCG_ROUTINE
template <class Source, class Input, class Distribution>
PARLCG_COLD void add(const share& own, const Distribution& distribution, parlcg::checksum& sum) {
    Input inputs[most_in_lane] = {};
    fill<Source>(own, inputs);
    for (int at = 0; at < own.count; ++at) {
        sum.add(own.first + static_cast<uint64_t>(at * lanes), distribution.sample(inputs[at]));
    }
}

class lane {
public:
    PARLCG_LONG lane(const stream& whole, int number)
        : stream_(whole),
          share_{whole.generator, whole.first + static_cast<uint64_t>(number),
                 (values - number + lanes - 1) / lanes} {}

    PARLCG_LONG parlcg::checksum result() const {
        switch (stream_.value_type) {
            case type::u32:
                return of_integers<uint32_t>();
            case type::u64:
                return of_integers<uint64_t>();
            case type::i32:
                return of_integers<int32_t>();
            case type::i64:
                return of_integers<int64_t>();
            case type::f32:
                return of_floats<float>();
            case type::f64:
                return of_floats<double>();
            default:
                // A native draw's checksum does not depend on its width.
                return of<parlcg::detail::natives, uint128, parlcg::detail::natives>({});
        }
    }

private:
    template <class Distribution, class Input = typename Distribution::input,
              class Source = parlcg::distributions::raw<Input>>
    PARLCG_INLINE parlcg::checksum of(const Distribution& distribution) const {
        parlcg::checksum sum;
        add<Source, Input>(share_, distribution, sum);
        return sum;
    }

    template <class T>
    PARLCG_LONG parlcg::checksum of_integers() const {
        namespace d = parlcg::distributions;
        const double* reals = stream_.reals;
        const uint64_t* wholes = stream_.wholes;
        switch (stream_.distribution) {
            case law::uniform:
                return of(d::integers<T>::inclusive(static_cast<T>(wholes[0]),
                                                    static_cast<T>(wholes[1] - 1)));
            case law::bernoulli:
                return of(d::bernoulli<T>(reals[0]));
            case law::binomial:
                return of(d::binomial<T>(wholes[0], reals[1]));
            case law::geometric:
                return of(d::geometric<T>(reals[0]));
            case law::poisson:
                return of(d::poisson<T>(reals[0]));
            default:
                return of(d::raw<T>{});
        }
    }

    template <class F>
    PARLCG_LONG parlcg::checksum of_floats() const {
        namespace d = parlcg::distributions;
        const auto p = [&](int place)
                           PARLCG_LAMBDA { return static_cast<F>(stream_.reals[place]); };
        switch (stream_.distribution) {
            case law::uniform:
                return of(d::uniform<F>(p(0), p(1)));
            case law::normal:
                return of(d::normal<F>(p(0), p(1)));
            case law::exponential:
                return of(d::exponential<F>::with_rate(p(0)));
            case law::exponential_scale:
                return of(d::exponential<F>(p(0)));
            case law::lognormal:
                return of(d::lognormal<F>(p(0), p(1)));
            case law::gamma:
                return of(d::gamma<F>(p(0), p(1)));
            case law::beta:
                return of(d::beta<F>(p(0), p(1)));
            case law::chisquare:
                return of(d::chisquare<F>(p(0)));
            case law::t:
                return of(d::standard_t<F>(p(0)));
            case law::weibull:
                return of(d::weibull<F>(p(0)));
            case law::truncated_normal:
                return of(d::truncated_normal<F>(p(0), p(1), p(2), p(3)));
            default:
                return of(d::raw<F>{});
        }
    }

    stream stream_;
    share share_;
};

} // namespace pinned

#ifdef PARLCG_HAS_DEVICE
// NOLINTBEGIN(misc-definitions-in-headers): nvcc and NVRTC each compile these once.
/// For one block of `pinned::lanes` threads.
extern "C" __global__ void pinned_checksum(pinned::stream stream, parlcg::checksum* total) {
    total->atomic_add(pinned::lane(stream, static_cast<int>(threadIdx.x)).result());
}

extern "C" __global__ void pinned_results(const pinned::call* calls, parlcg::uint64_t* results) {
    results[blockIdx.x] = calls[blockIdx.x].result();
}

extern "C" __global__ void self_test(parlcg::self_test_report* report) {
    *report = parlcg::self_test();
}
// NOLINTEND(misc-definitions-in-headers)
#endif
