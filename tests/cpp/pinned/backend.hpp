// Runs many jobs in the way that the build has chosen: on the host, or on a device.
#pragma once

#include <parlcg/parlcg.hpp>
#include <vector>

#if defined(WITH_KOKKOS)
#include <Kokkos_Core.hpp>
#elif defined(SYCL_LANGUAGE_VERSION)
#include <sycl/sycl.hpp>
#elif defined(_OPENACC)
#include <openacc.h>
#elif defined(WITH_OPENMP_TARGET)
#include <omp.h>
#endif

namespace pinned {

/// Whether the jobs were meant for a device, and the host stands in for it.
inline bool lacks_device() {
#if defined(_OPENACC)
    return acc_get_num_devices(acc_device_not_host) == 0;
#elif defined(WITH_OPENMP_TARGET)
    return omp_get_num_devices() == 0;
#else
    return false;
#endif
}

PARLCG_ROUTINE
template <class Job, class Result>
PARLCG_COLD void finish(const Job& job, Result& result) {
    result = job.result();
}

template <class Job, class Result = decltype(std::declval<Job>().result())>
std::vector<Result> results_of(const std::vector<Job>& list) {
    const std::size_t count = list.size();
    std::vector<Result> filled(count);
    const Job* jobs = list.data();
    Result* results = filled.data();
#if defined(WITH_KOKKOS)
    const Kokkos::DefaultExecutionSpace space;
    const Kokkos::View<const char*, Kokkos::HostSpace> in(reinterpret_cast<const char*>(jobs),
                                                          count * sizeof(Job));
    const Kokkos::View<Result*, Kokkos::HostSpace> out(results, count);
    const auto in_there = Kokkos::create_mirror_view_and_copy(space, in);
    const auto out_there = Kokkos::create_mirror_view_and_copy(space, out);
    Kokkos::parallel_for(
        count, KOKKOS_LAMBDA(std::size_t at) {
            finish(reinterpret_cast<const Job*>(in_there.data())[at], out_there(at));
        });
    Kokkos::deep_copy(out, out_there);
#elif defined(SYCL_LANGUAGE_VERSION)
    static sycl::queue queue;
    sycl::buffer<Job> in(jobs, count);
    sycl::buffer<Result> out(count);
    queue.submit([&](sycl::handler& handler) {
        const sycl::accessor reads(in, handler, sycl::read_only);
        const sycl::accessor writes(out, handler, sycl::write_only);
        handler.parallel_for(count, [=](sycl::id<1> at) { finish(reads[at], writes[at]); });
    });
    std::copy_n(out.get_host_access().begin(), count, results);
#else
#if defined(_OPENACC)
#pragma acc parallel loop gang vector copyin(jobs[ : count]) copyout(results[ : count])
#elif defined(WITH_OPENMP_TARGET)
#pragma omp target teams distribute parallel for map(to : jobs[ : count]) map(results[ : count])
#endif
    for (std::size_t at = 0; at < count; ++at) finish(jobs[at], results[at]);
#endif
    return filled;
}

} // namespace pinned
