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

inline void cuda(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class T>
using managed = std::unique_ptr<T, cudaError_t (*)(void*)>;

/// Zeroed memory that both the host and the GPU can reach.
template <class T>
managed<T> allocate(std::size_t count = 1) {
    void* memory = nullptr;
    cuda(cudaMallocManaged(&memory, count * sizeof(T)));
    cuda(cudaMemset(memory, 0, count * sizeof(T)));
    cuda(cudaDeviceSynchronize());
    return {static_cast<T*>(memory), cudaFree};
}

inline void finish() {
    cuda(cudaGetLastError());
    cuda(cudaDeviceSynchronize());
}
