// What the GPU tests share.
#pragma once

#include <cuda_runtime.h>

#include <memory>
#include <stdexcept>

#include "check.hpp"

inline bool has_gpu() {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

inline void check_cuda(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
using managed = std::unique_ptr<T, cudaError_t (*)(void*)>;

/// Zeroed memory that both the host and the GPU can reach.
template <class T>
managed<T> allocate(std::size_t count = 1) {
    void* memory = nullptr;
    check_cuda(cudaMallocManaged(&memory, count * sizeof(T)));
    check_cuda(cudaMemset(memory, 0, count * sizeof(T)));
    check_cuda(cudaDeviceSynchronize());
    return {static_cast<T*>(memory), cudaFree};
}

inline void finish() {
    check_cuda(cudaGetLastError());
    check_cuda(cudaDeviceSynchronize());
}
