// The part of NVIDIA's driver API that is used, declared here so that a build needs no toolkit.
// tests/abi holds it against cuda.h. A device is an int, and a device's pointer has 64 bits.
#pragma once

#include <stddef.h>

enum {
    DRIVER_MULTIPROCESSORS = 16,
    DRIVER_INTEGRATED = 18,
    DRIVER_CAPABILITY_MAJOR = 75,
    DRIVER_CAPABILITY_MINOR = 76,
};

typedef unsigned long long driver_pointer;

// Each name follows "cu", and returns an int. Without "_v2", a name is a call with 32-bit pointers
// or older rules.
// clang-format off
#define DRIVER_CALLS(X) \
    X(Init, unsigned) \
    X(DriverGetVersion, int *) \
    X(GetErrorString, int, const char **) \
    X(DeviceGetCount, int *) \
    X(DeviceGet, int *, int) \
    X(DeviceGetName, char *, int, int) \
    X(DeviceTotalMem_v2, size_t *, int) \
    X(DeviceGetAttribute, int *, int, int) \
    X(DeviceGetPCIBusId, char *, int, int) \
    X(DeviceCanAccessPeer, int *, int, int) \
    X(DevicePrimaryCtxRetain, void **, int) \
    X(CtxSetCurrent, void *) \
    X(CtxSynchronize, void) \
    X(CtxEnablePeerAccess, void *, unsigned) \
    X(MemGetInfo_v2, size_t *, size_t *) \
    X(MemAlloc_v2, driver_pointer *, size_t) \
    X(MemFree_v2, driver_pointer) \
    X(MemHostAlloc, void **, size_t, unsigned) \
    X(MemFreeHost, void *) \
    X(MemcpyHtoD_v2, driver_pointer, const void *, size_t) \
    X(MemcpyDtoH_v2, void *, driver_pointer, size_t) \
    X(MemcpyAsync, driver_pointer, driver_pointer, size_t, void *) \
    X(MemcpyPeerAsync, driver_pointer, void *, driver_pointer, void *, size_t, void *) \
    X(EventCreate, void **, unsigned) \
    X(EventDestroy_v2, void *) \
    X(EventRecord, void *, void *) \
    X(EventSynchronize, void *) \
    X(EventElapsedTime, float *, void *, void *) \
    X(ModuleLoadData, void **, const void *) \
    X(ModuleGetFunction, void **, void *, const char *) \
    X(ModuleUnload, void *) \
    X(LaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
      void *, void **, void **)
// clang-format on
