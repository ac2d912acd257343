// The pinned checksums and the self-test, with this compiler and its flags, on the host or wherever
// backend.hpp runs them. With an argument it passes a bad parameter there, which must end it.

#include "backend.hpp"
#include "file.hpp"

namespace {

void pinned_checksums_hold() {
    pinned::check_file([](const pinned::stream& stream) {
        std::vector<pinned::lane> lanes;
        lanes.reserve(pinned::lanes);
        for (int lane = 0; lane < pinned::lanes; ++lane) lanes.emplace_back(stream, lane);
        parlcg::checksum total;
        for (const parlcg::checksum& part : pinned::results_of(lanes)) total += part;
        return total;
    });
    pinned::check_functions(pinned::results_of<pinned::call>);
}

struct examination {
    PARLCG_LONG static parlcg::self_test_report result() { return parlcg::self_test(); }
};

void self_test_reports_flushing_alone() {
#ifdef __FAST_MATH__
    constexpr bool is_flushing = true;
#else
    constexpr bool is_flushing = false;
#endif
    const parlcg::self_test_report report = pinned::results_of<examination>({{}})[0];
    CHECK(report.wrong_distributions == 0);
    CHECK(report.flushes_subnormals == is_flushing);
    CHECK(report.passed() != is_flushing);
}

struct waiting_time {
    parlcg::key key;
    double shape;

    PARLCG_LONG double result() const { return key.item(7).gamma<double>(shape); }
};

void the_host_still_throws() {
    CHECK_REFUSES("the shape is -1", waiting_time{parlcg::key(1), -1}.result());
}

void a_bad_parameter_gives_no_value() {
    const double value = pinned::results_of<waiting_time>({{parlcg::key(1), -1}})[0];
    std::printf("a value was made: %g\n", value);
}

} // namespace

int main(int count, char** /*arguments*/) {
#ifdef WITH_KOKKOS
    const Kokkos::ScopeGuard kokkos;
#endif
    if (count > 1) return run(a_bad_parameter_gives_no_value);
    const int status =
        run(pinned_checksums_hold, self_test_reports_flushing_alone, the_host_still_throws);
    return status == EXIT_SUCCESS && pinned::lacks_device() ? skipped : status;
}
