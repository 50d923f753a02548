/// \file
/// The overloads of the runtime API that take typed pointers, variables and kernels.
#pragma once

#include <cuda_runtime_api.h>

#include <strand_sim/rewritten.hpp>
#include <utility>

namespace strand::sim {

void** untyped(auto** pointer) {
    return static_cast<void**>(const_cast<void*>(static_cast<const volatile void*>(pointer)));
}

const void* symbol_of(const auto& variable) {
    return const_cast<const void*>(
        static_cast<const volatile void*>(__builtin_addressof(variable)));
}

template <class... Parameters, std::size_t... Index>
cudaError_t call_kernel(void (*kernel)(Parameters...), [[maybe_unused]] void** arguments,
                        std::index_sequence<Index...> /*indices*/) {
    kernel(*static_cast<Parameters*>(arguments[Index])...);
    return launch_error();
}

}  // namespace strand::sim

cudaError_t cudaMalloc(auto** pointer, size_t bytes) {
    return cudaMalloc(strand::sim::untyped(pointer), bytes);
}
cudaError_t cudaMallocAsync(auto** pointer, size_t bytes, cudaStream_t stream) {
    return cudaMallocAsync(strand::sim::untyped(pointer), bytes, stream);
}
cudaError_t cudaMallocManaged(auto** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged(strand::sim::untyped(pointer), bytes, flags);
}
cudaError_t cudaMallocPitch(auto** pointer, size_t* pitch, size_t width, size_t height) {
    return cudaMallocPitch(strand::sim::untyped(pointer), pitch, width, height);
}
cudaError_t cudaMallocHost(auto** pointer, size_t bytes, unsigned flags = 0) {
    return cudaHostAlloc(strand::sim::untyped(pointer), bytes, flags);
}
cudaError_t cudaHostAlloc(auto** pointer, size_t bytes, unsigned flags) {
    return cudaHostAlloc(strand::sim::untyped(pointer), bytes, flags);
}
cudaError_t cudaHostGetDevicePointer(auto** device_pointer, void* host_pointer, unsigned flags) {
    return cudaHostGetDevicePointer(strand::sim::untyped(device_pointer), host_pointer, flags);
}

cudaError_t cudaMemcpyToSymbol(const auto& symbol, const void* from, size_t bytes,
                               size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol(strand::sim::symbol_of(symbol), from, bytes, offset, kind);
}
cudaError_t cudaMemcpyFromSymbol(void* to, const auto& symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, strand::sim::symbol_of(symbol), bytes, offset, kind);
}
cudaError_t cudaMemcpyToSymbolAsync(const auto& symbol, const void* from, size_t bytes,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
    return cudaMemcpyToSymbolAsync(strand::sim::symbol_of(symbol), from, bytes, offset, kind,
                                   stream);
}
cudaError_t cudaMemcpyFromSymbolAsync(void* to, const auto& symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr) {
    return cudaMemcpyFromSymbolAsync(to, strand::sim::symbol_of(symbol), bytes, offset, kind,
                                     stream);
}
cudaError_t cudaGetSymbolAddress(void** pointer, const auto& symbol) {
    return cudaGetSymbolAddress(pointer, strand::sim::symbol_of(symbol));
}
cudaError_t cudaGetSymbolSize(size_t* bytes, const auto& symbol) {
    return cudaGetSymbolSize(bytes, strand::sim::symbol_of(symbol));
}

inline cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
    return {width, height, depth};
}
inline cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
    return {x, y, z};
}
inline cudaPitchedPtr make_cudaPitchedPtr(void* pointer, size_t pitch, size_t width,
                                          size_t height) {
    return {pointer, pitch, width, height};
}

cudaError_t cudaFuncSetAttribute(auto* kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute(reinterpret_cast<const void*>(kernel), attribute, value);
}
cudaError_t cudaFuncSetCacheConfig(auto* kernel, cudaFuncCache preference) {
    return cudaFuncSetCacheConfig(reinterpret_cast<const void*>(kernel), preference);
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, auto* kernel, int block_size,
                                                          size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks, reinterpret_cast<const void*>(kernel), block_size, shared_bytes);
}

/// The simulator knows neither a kernel's registers nor its launch bounds here, so it suggests a
/// block that nearly every kernel can have.
cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid_size, int* block_size, auto* kernel,
                                               size_t shared_bytes = 0, int block_size_limit = 0) {
    *block_size = block_size_limit > 0 && block_size_limit < 256 ? block_size_limit : 256;
    int processors = 0;
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0);
    const cudaError_t error =
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(grid_size, kernel, *block_size, shared_bytes);
    *grid_size *= processors;
    return error;
}

// The rewriter removes a cast to `void*` from the kernel, whose type tells how to pass arguments.
template <class... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void** arguments,
                             size_t shared_bytes = 0, cudaStream_t stream = nullptr) {
    strand::sim::configure(grid, block, shared_bytes, stream);
    return strand::sim::call_kernel(kernel, arguments, std::index_sequence_for<Parameters...>());
}
template <class... Parameters>
cudaError_t cudaLaunchCooperativeKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                        void** arguments, size_t shared_bytes = 0,
                                        cudaStream_t stream = nullptr) {
    strand::sim::configure(grid, block, shared_bytes, stream);
    strand::sim::make_cooperative();
    return strand::sim::call_kernel(kernel, arguments, std::index_sequence_for<Parameters...>());
}
inline cudaError_t cudaLaunchKernel(const void* /*kernel*/, dim3 /*grid*/, dim3 /*block*/,
                                    void** /*arguments*/, size_t /*shared_bytes*/ = 0,
                                    cudaStream_t /*stream*/ = nullptr) {
    strand::sim::unsupported("launching a kernel that is kept in a void pointer");
}
inline cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block,
                                               void** arguments, size_t shared_bytes = 0,
                                               cudaStream_t stream = nullptr) {
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}
