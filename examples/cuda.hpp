// The CUDA runtime's calls, with exceptions and ownership.
#pragma once

#include <cuda_runtime.h>

#include <iostream>
#include <memory>
#include <stdexcept>

inline void check(cudaError_t status) {
    if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

inline int gpu_count() {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

/// Returns the status by which CTest knows a skipped test.
inline int no_gpu() {
    std::cerr << "error: " << cudaGetErrorString(cudaFree(nullptr)) << '\n';
    return 77;
}

template <class T>
using on_gpu = std::unique_ptr<T, cudaError_t (*)(void*)>;

template <class T>
on_gpu<T> zeroed_on_gpu(std::size_t count = 1) {
    T* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)));
    on_gpu<T> owner(memory, cudaFree);
    check(cudaMemset(memory, 0, count * sizeof(T)));
    return owner;
}

/// The first element, once the kernels before this have ended.
template <class T>
T read(const on_gpu<T>& memory) {
    check(cudaGetLastError());
    T value;
    check(cudaMemcpy(&value, memory.get(), sizeof value, cudaMemcpyDeviceToHost));
    return value;
}
