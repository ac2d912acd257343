// The generators of tests/data/checksums.txt and tests/data/saved-v1.json, in their order there.
#pragma once

#include <parlcg/parlcg.hpp>

template <class Generator>
struct type_tag {
    using type = Generator;
};

/// Calls `visit(name, type_tag<Generator>)` for each, on the host or a GPU as `visit` allows.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Visit>
PARLCG_INLINE void for_each_generator(Visit visit) {
    using namespace parlcg;
    visit("pcg64dxsm", type_tag<pcg64dxsm>{});
    visit("pcg64", type_tag<pcg64>{});
    visit("pcg32", type_tag<pcg32>{});
    visit("mrg32k3a", type_tag<mrg32k3a>{});
    visit("rand48", type_tag<rand48>{});
    visit("java", type_tag<java>{});
    visit("minstd", type_tag<minstd>{});
    visit("minstd0", type_tag<minstd0>{});
    visit("npb", type_tag<npb>{});
    visit("mcnp", type_tag<mcnp>{});
    visit("mcnp48", type_tag<mcnp48>{});
    visit("openmc", type_tag<openmc>{});
    visit("musl", type_tag<musl>{});
    visit("msvc", type_tag<msvc>{});
    visit("25173,13849,2^16", type_tag<lcg<25173, 13849, 1U << 16>>{});
    visit("1103515245,12345,2^31[30:16]", type_tag<lcg<1103515245, 12345, 1U << 31, 30, 16>>{});
    visit("6364136223846793005,1442695040888963407,2^64",
          type_tag<lcg<6364136223846793005, 1442695040888963407, 0>>{});
    visit("9833844826959869268145796677,11,2^96[90:40]",
          type_tag<wide_lcg<0x1FC65DA4, 0x4385DF649FCCF645, 0, 11, 96, 90, 40>>{});
    visit("47026247687942121848144207491837523525,1,2^128",
          type_tag<wide_lcg<0x2360ED051FC65DA4, 0x4385DF649FCCF645, 0, 1, 128>>{});
    visit("9301,49297,233280", type_tag<lcg<9301, 49297, 233280>>{});
    visit("1588635695,7,4294967291", type_tag<lcg<1588635695, 7, 4294967291>>{});
    visit("3141592621,2718281829,10000000000",
          type_tag<lcg<3141592621, 2718281829, 10000000000>>{});
    visit("13891176665706064842,0,18446744073709551557",
          type_tag<lcg<13891176665706064842U, 0, 18446744073709551557U>>{});
}
