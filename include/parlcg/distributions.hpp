// Every distribution, as an object that checks and prepares its parameters once.
// Each is a pure function of one word, its `input`: draw from it with `rng.draw(distribution)`.
#pragma once

#include "distributions/beta.hpp"
#include "distributions/categorical.hpp"
#include "distributions/counts.hpp"
#include "distributions/direction.hpp"
#include "distributions/exponential.hpp"
#include "distributions/gamma.hpp"
#include "distributions/normal.hpp"
#include "distributions/truncated_normal.hpp"
#include "distributions/uniform.hpp"

namespace parlcg {
namespace distributions = detail::distributions;
} // namespace parlcg

namespace parlcg::detail::distributions {

// The type of a distribution follows from its parameters, where they agree.
#define PARLCG_DEDUCE(name)                                                   \
    template <class T, class... Rest, only_if<(is_same<T, Rest> && ...)> = 0> \
    name(T, Rest...) -> name<T>;
PARLCG_DEDUCE(uniform)
PARLCG_DEDUCE(integers)
PARLCG_DEDUCE(normal)
PARLCG_DEDUCE(lognormal)
PARLCG_DEDUCE(truncated_normal)
PARLCG_DEDUCE(exponential)
PARLCG_DEDUCE(weibull)
PARLCG_DEDUCE(gamma)
PARLCG_DEDUCE(beta)
PARLCG_DEDUCE(chisquare)
PARLCG_DEDUCE(standard_t)
#undef PARLCG_DEDUCE

} // namespace parlcg::detail::distributions
