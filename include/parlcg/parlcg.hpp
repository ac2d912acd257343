// parlcg for C++17, CUDA and HIP: the same random bits on the host and in a kernel.
//
//   const parlcg::key step = parlcg::key(42).child("thermostat").child(25);
//   parlcg::pcg64dxsm rng = step.item(particle_id);
//   const double kick = rng.normal<double>();
//
// The manual is docs/cpp.md. What lies in `parlcg::detail` may change in any release.
#pragma once

// Macros of <windows.h> and of Apple's headers, which would replace names of ours. NVRTC has
// neither those headers nor the pragma.
#ifndef __CUDACC_RTC__
#pragma push_macro("min")
#pragma push_macro("max")
#pragma push_macro("check")
#pragma push_macro("require")
#undef min
#undef max
#undef check
#undef require
#endif

#include "checksum.hpp"
#include "generators/classic.hpp"
#include "generators/lcg.hpp"
#include "generators/mrg32k3a.hpp"
#include "generators/pcg.hpp"
#include "generators/transport.hpp"
#include "key.hpp"
#include "math.hpp"
#include "saved.hpp"
#include "self_test.hpp"
#include "sum.hpp"
#include "tally.hpp"

#ifndef __CUDACC_RTC__
#pragma pop_macro("min")
#pragma pop_macro("max")
#pragma pop_macro("check")
#pragma pop_macro("require")
#endif
