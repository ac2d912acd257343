// Runs the kernels of lane.hpp, whichever compiler made them.
#pragma once

#include "../gpu.hpp"
#include "file.hpp"

namespace pinned {

inline void check_kernels(const void* checksum_kernel, const void* results_kernel,
                          const void* self_test_kernel) {
    check_file([&](stream whole) {
        const auto total = allocate<parlcg::checksum>();
        void* address = total.get();
        void* arguments[] = {&whole, static_cast<void*>(&address)};
        check_cuda(cudaLaunchKernel(checksum_kernel, 1, lanes, arguments, 0, nullptr));
        finish();
        return *total;
    });

    check_functions([&](const std::vector<call>& calls) {
        const auto copy = allocate<call>(calls.size());
        const auto results = allocate<uint64_t>(calls.size());
        std::copy(calls.begin(), calls.end(), copy.get());
        void* addresses[] = {copy.get(), results.get()};
        void* arguments[] = {static_cast<void*>(addresses), static_cast<void*>(addresses + 1)};
        check_cuda(cudaLaunchKernel(results_kernel, static_cast<unsigned>(calls.size()), 1,
                                    arguments, 0, nullptr));
        finish();
        return std::vector<uint64_t>(results.get(), results.get() + calls.size());
    });

    const auto report = allocate<parlcg::self_test_report>();
    *report = {1, true};
    void* address = report.get();
    void* arguments[] = {static_cast<void*>(&address)};
    check_cuda(cudaLaunchKernel(self_test_kernel, 1, 1, arguments, 0, nullptr));
    finish();
    CHECK_THAT(report->passed(), report->message());
}

} // namespace pinned
