// Makes hipcc generate a GPU's code for every distribution, and for a shared sum.

#include <parlcg/parlcg.hpp>

__global__ void test(parlcg::key key, parlcg::self_test_report* report, parlcg::sum* total) {
    *report = parlcg::self_test();
    total->atomic_add(key.item(threadIdx.x).normal<double>());
}
