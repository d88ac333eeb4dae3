// What the user's PyTorch is, and the steps from its import to an open device.
#pragma once

#include "framework/cards.h"
#include "framework/python.h"

// All that leaves the worker about an install. Versions are numeric, or empty.
typedef struct {
    char version[HWR_VERSION_SIZE];
    char toolkit_version[HWR_VERSION_SIZE]; // CUDA's or ROCm's
    char dnn_version[HWR_VERSION_SIZE];     // cuDNN's or MIOpen's
    hwr_build build;
    uint32_t device_count;
    bool has_device;
    hwr_architecture_gap architecture_gap;
} hwr_install_facts;

// The device that is open.
typedef struct {
    hwr_description description;
    hwr_backend_id backend;
    uint32_t dtypes;
    bool has_bf16_gradients; // where the format is fp16
} hwr_torch_device;

// Each step adds to the facts, and does nothing after a failure.
void hwr_pytorch_load(hwr_python *python, hwr_install_facts *facts);

typedef struct {
    hwr_backend_id backend; // NONE for any GPU
    unsigned index;
    const hwr_native_card *card;
    uint32_t newest_cuda_major; // of the driver; 0 if that is not known
} hwr_torch_request;

// Returns PyTorch's index for the device.
int hwr_pytorch_select(hwr_python *python, const hwr_torch_request *request,
                       hwr_install_facts *facts, hwr_torch_device *device);

void hwr_pytorch_open(hwr_python *python, int index, unsigned threads, hwr_install_facts *facts,
                      hwr_torch_device *device);
