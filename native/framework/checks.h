// The checks, on a device that PyTorch has open. Each does nothing after a failure.
#pragma once

#include "framework/install.h"

// Returns the HWR_BIT of each of the first four checks that passed.
uint32_t hwr_pytorch_check_training(hwr_python *python);

// These are in the format `python->device.step.dtype`.
void hwr_pytorch_check_products(hwr_python *python, const hwr_torch_device *device);
void hwr_pytorch_check_layers(hwr_python *python, const hwr_torch_device *device);

// False too if this PyTorch has no autocast to that format on the device, which is no failure.
bool hwr_pytorch_check_autocast(hwr_python *python, const hwr_torch_device *device);

// How far a sound PyTorch may be from the reference, as a share of a tensor's largest value.
double hwr_layer_tolerance(const hwr_torch_device *device, hwr_dtype dtype, bool is_backward);
double hwr_autocast_tolerance(const hwr_torch_device *device, hwr_dtype dtype);

// Shows under --verbose how much room was left.
void hwr_tolerance_tell(const char *what, hwr_dtype dtype, double error, double tolerance);
