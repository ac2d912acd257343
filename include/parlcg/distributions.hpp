// Every distribution, as an object that checks and prepares its parameters once.
// Each is a pure function of one word, its `input`: draw from it with `rng.draw(distribution)`.
#pragma once

#include "distributions/beta.hpp"
#include "distributions/counts.hpp"
#include "distributions/exponential.hpp"
#include "distributions/gamma.hpp"
#include "distributions/normal.hpp"
#include "distributions/truncated_normal.hpp"
#include "distributions/uniform.hpp"

namespace parlcg {
namespace distributions = detail::distributions;
} // namespace parlcg
