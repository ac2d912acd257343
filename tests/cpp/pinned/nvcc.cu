// The pinned checksums and the self-test, in kernels that nvcc compiled.

#include "kernels.hpp"

int main() {
    if (!has_gpu()) return skipped;
    return run([] {
        pinned::check_kernels(reinterpret_cast<const void*>(pinned_checksum),
                              reinterpret_cast<const void*>(pinned_results),
                              reinterpret_cast<const void*>(self_test));
    });
}
