// The names that let one adapter compile for CUDA and for HIP. CUDA's runtime is linked statically,
// with four calls of its driver, or else cuda_driver.c plays its part; HIP's is loaded, as its name
// changes with each major release.
#pragma once

#if defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime_api.h>

#define GPU_NAME(name) hip##name
#define GPU(call) hwr_gpu_calls.call
typedef hipModule_t gpu_module;
typedef hipFunction_t gpu_function;

// These have the same names and prototypes in ROCm 5, 6 and 7.
// clang-format off
#define GPU_LOADED_CALLS(X) \
    X(RuntimeGetVersion) X(GetDeviceCount) X(SetDevice) X(DeviceSynchronize) \
    X(GetErrorString) X(GetLastError) X(DeviceGetName) X(DeviceTotalMem) X(DeviceGetAttribute) \
    X(MemGetInfo) X(Malloc) X(Free) X(Memcpy) X(HostMalloc) X(HostFree) X(MemcpyAsync) \
    X(EventCreate) X(EventDestroy) X(EventRecord) X(EventSynchronize) X(EventElapsedTime) \
    X(DeviceCanAccessPeer) X(DeviceEnablePeerAccess) X(MemcpyPeerAsync) \
    X(DeviceGetPCIBusId) X(ExtGetLinkTypeAndHopCount) \
    X(ModuleLoadData) X(ModuleGetFunction) X(ModuleUnload) X(ModuleLaunchKernel)
// clang-format on
#define GPU_LOADED_CALL(call) __typeof__(hip##call) *(call);
#define GPU_LAUNCH hwr_gpu_calls.ModuleLaunchKernel
#define GPU_PIN hwr_gpu_calls.HostMalloc
#define GPU_UNPIN hwr_gpu_calls.HostFree
#define GPU_MULTIPROCESSORS hipDeviceAttributeMultiprocessorCount
#define GPU_COUNTS_CACHE_AS_USED false
#define GPU_BLASLT HWR_LIBRARY_HIPBLASLT

#else
#if defined(HWR_CUDA_OVER_DRIVER)
#include "backends/cuda_hip/cuda_driver.h"
#else
#include <cuda.h>
#include <cuda_runtime_api.h>

#define GPU_LOADED_CALLS(X) X(ModuleLoadData) X(ModuleGetFunction) X(ModuleUnload) X(LaunchKernel)
#define GPU_LOADED_CALL(call) __typeof__(cu##call) *(call);
#endif

#define GPU_NAME(name) cuda##name
#define GPU(call) cuda##call
typedef CUmodule gpu_module;
typedef CUfunction gpu_function;

#define GPU_LAUNCH hwr_gpu_calls.LaunchKernel
#define GPU_PIN cudaHostAlloc
#define GPU_UNPIN cudaFreeHost
#define GPU_MULTIPROCESSORS cudaDevAttrMultiProcessorCount
// On GB10 and Jetson, free memory leaves out the page cache: 2.9 GiB of 116 (ollama/ollama#12490).
#define GPU_COUNTS_CACHE_AS_USED true
#define GPU_BLASLT HWR_LIBRARY_CUBLASLT
#endif

typedef struct {
    GPU_LOADED_CALLS(GPU_LOADED_CALL)
} gpu_calls;

extern gpu_calls hwr_gpu_calls;
