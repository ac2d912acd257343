// The pinned checksums and the self-test, with this compiler and its flags.

#include "file.hpp"

namespace {

void pinned_checksums_hold() {
    pinned::check_file([](const pinned::stream& stream) {
        parlcg::checksum total;
        for (int lane = 0; lane < pinned::lanes; ++lane) {
            total += pinned::lane(stream, lane).checksum();
        }
        return total;
    });
    pinned::check_functions([](const std::vector<pinned::call>& calls) {
        std::vector<std::uint64_t> results(calls.size());
        std::transform(calls.begin(), calls.end(), results.begin(),
                       [](const pinned::call& call) { return call.result(); });
        return results;
    });
}

void self_test_reports_flushing_alone() {
#ifdef __FAST_MATH__
    constexpr bool is_flushing = true;
#else
    constexpr bool is_flushing = false;
#endif
    const parlcg::self_test_report report = parlcg::self_test();
    CHECK(report.wrong_distributions == 0);
    CHECK(report.flushes_subnormals == is_flushing);
    CHECK(report.passed() != is_flushing);
}

} // namespace

int main() { return run(pinned_checksums_hold, self_test_reports_flushing_alone); }
