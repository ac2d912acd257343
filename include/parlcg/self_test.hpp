// A check, in the user's own build and process, that the values are parlcg's.
#pragma once

#include "checksum.hpp"
#include "generated/known_answers.hpp"
#include "key.hpp"

namespace parlcg {

struct self_test_report {
    /// How many of the distributions tried gave other values than the Rust library gives.
    int wrong_distributions;
    /// Whether this thread takes subnormal numbers for zero, as it does once anything in the
    /// process was linked with -ffast-math, or by Intel's compilers. Only values and parameters
    /// that small can then differ.
    bool flushes_subnormals;

    PARLCG_INLINE bool passed() const { return wrong_distributions == 0 && !flushes_subnormals; }

    PARLCG_INLINE const char* message() const {
        if (wrong_distributions != 0) {
            return "this compiler or its flags change parlcg's values: do not use this build";
        }
        return flushes_subnormals ? "this process flushes subnormal numbers to zero, which changes "
                                    "values that small: link without -ffast-math, or with -no-ftz "
                                    "for Intel's compilers"
                                  : "parlcg's values are right";
    }
};

namespace detail {

/// It is no generic lambda, because NVRTC 12 refuses those.
struct examiner {
    key root;
    self_test_report& report;

    template <class Distribution>
    PARLCG_LONG void operator()(const Distribution& distribution, uint64_t expected) const {
        checksum found;
        for (uint64_t id = 0; id < known_items; ++id)
            found.add(id, root.item(id).draw(distribution));
        if (found.value().low != expected) ++report.wrong_distributions;
    }
};

} // namespace detail

/// Draws from every distribution, and tries every function. Call it on the host, and in a kernel of
/// one thread. It is a template so that only its callers pay to compile it.
template <class Key = key>
[[nodiscard]] PARLCG_LONG self_test_report self_test() {
    // Volatile, so that this is tested as it runs, and not as it is compiled.
    const volatile uint32_t least_bits = 1;
    const detail::f32 least = detail::f32::from_bits(least_bits);
    self_test_report report{0, (least + least).bits() != 2};
    detail::for_each_known_answer(detail::examiner{Key(detail::known_seed), report});
    return report;
}

} // namespace parlcg
