// The same in kernels that NVRTC compiles, with the options on the command line.
// Without a GPU it compiles them and no more.

#include <nvrtc.h>

#include "kernels.hpp"

namespace {

/// The PTX of lane.hpp. A warning is an error.
std::string compile(std::vector<const char*> options) {
    options.insert(options.end(), {"-std=c++17", "-I" PARLCG_INCLUDE, "-I" PARLCG_TESTS "/pinned"});
    nvrtcProgram program = nullptr;
    nvrtcCreateProgram(&program, "#include <lane.hpp>", "pinned.cu", 0, nullptr, nullptr);
    const nvrtcResult result =
        nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data());
    const auto text = [&](auto get_size, auto get_text) {
        std::size_t size = 1;
        get_size(program, &size);
        std::string characters(size - 1, '\0');
        get_text(program, characters.data());
        return characters;
    };
    const std::string log = text(nvrtcGetProgramLogSize, nvrtcGetProgramLog);
    if (result != NVRTC_SUCCESS || !log.empty()) throw std::runtime_error("NVRTC: " + log);
    std::string ptx = text(nvrtcGetPTXSize, nvrtcGetPTX);
    nvrtcDestroyProgram(&program);
    return ptx;
}

void check_ptx(const std::string& ptx) {
    cudaLibrary_t library = nullptr;
    check_cuda(
        cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
    const auto kernel = [&](const char* name) {
        cudaKernel_t found = nullptr;
        check_cuda(cudaLibraryGetKernel(&found, library, name));
        return found;
    };
    pinned::check_kernels(kernel("pinned_checksum"), kernel("pinned_results"), kernel("self_test"));
}

} // namespace

int main(int count, char** arguments) {
    const int status = run([&] {
        const std::string ptx = compile({arguments + 1, arguments + count});
        if (has_gpu()) check_ptx(ptx);
    });
    return status == EXIT_SUCCESS && !has_gpu() ? skipped : status;
}
