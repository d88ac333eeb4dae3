#include "abi/same.hpp"
#include "backends/cuda_hip/cuda_driver_abi.h"

#include <cuda.h>
#include <driver_types.h>

#define SAME_ATTRIBUTE(ours, of_driver, of_runtime) \
    SAME(ours, CU_DEVICE_ATTRIBUTE_##of_driver);    \
    SAME(ours, cudaDevAttr##of_runtime)

SAME_ATTRIBUTE(DRIVER_MULTIPROCESSORS, MULTIPROCESSOR_COUNT, MultiProcessorCount);
SAME_ATTRIBUTE(DRIVER_INTEGRATED, INTEGRATED, Integrated);
SAME_ATTRIBUTE(DRIVER_CAPABILITY_MAJOR, COMPUTE_CAPABILITY_MAJOR, ComputeCapabilityMajor);
SAME_ATTRIBUTE(DRIVER_CAPABILITY_MINOR, COMPUTE_CAPABILITY_MINOR, ComputeCapabilityMinor);
static_assert(std::is_same_v<driver_pointer, CUdeviceptr> && std::is_same_v<int, CUdevice>);

// errors.c reads the driver's codes by the runtime's numbers.
#define SAME_ERROR(of_driver, of_runtime) SAME(CUDA_ERROR_##of_driver, cudaError##of_runtime)
SAME_ERROR(OUT_OF_MEMORY, MemoryAllocation);
SAME_ERROR(NOT_INITIALIZED, InitializationError);
SAME_ERROR(STUB_LIBRARY, StubLibrary);
SAME_ERROR(DEVICE_UNAVAILABLE, DevicesUnavailable);
SAME_ERROR(NO_DEVICE, NoDevice);
SAME_ERROR(INVALID_DEVICE, InvalidDevice);
SAME_ERROR(NO_BINARY_FOR_GPU, NoKernelImageForDevice);
SAME_ERROR(ECC_UNCORRECTABLE, ECCUncorrectable);
SAME_ERROR(PEER_ACCESS_UNSUPPORTED, PeerAccessUnsupported);
SAME_ERROR(JIT_COMPILER_NOT_FOUND, JitCompilerNotFound);
SAME_ERROR(UNSUPPORTED_PTX_VERSION, UnsupportedPtxVersion);
SAME_ERROR(ILLEGAL_ADDRESS, IllegalAddress);
SAME_ERROR(LAUNCH_TIMEOUT, LaunchTimeout);
SAME_ERROR(PEER_ACCESS_ALREADY_ENABLED, PeerAccessAlreadyEnabled);
SAME_ERROR(TOO_MANY_PEERS, TooManyPeers);
SAME_ERROR(LAUNCH_FAILED, LaunchFailure);
SAME_ERROR(SYSTEM_NOT_READY, SystemNotReady);
SAME_ERROR(SYSTEM_DRIVER_MISMATCH, SystemDriverMismatch);
SAME_ERROR(COMPAT_NOT_SUPPORTED_ON_DEVICE, CompatNotSupportedOnDevice);
SAME_ERROR(UNKNOWN, Unknown);

constexpr bool are_same_name(const char *one, const char *other) {
    return *one == *other && (!*one || are_same_name(one + 1, other + 1));
}

// cuda.h renames a call that has a later form. Only this one's later form is too new to rely on.
#define SPELLED(name) #name
#define SPELLED_AFTER_RENAMING(name) SPELLED(name)
#define CALL(name, ...)                                                          \
    SAME_CALL(cu##name, int, __VA_ARGS__)                                        \
    static_assert(are_same_name("cu" #name, SPELLED_AFTER_RENAMING(cu##name)) || \
                      are_same_name(#name, "EventElapsedTime"),                  \
                  #name);
DRIVER_CALLS(CALL)
