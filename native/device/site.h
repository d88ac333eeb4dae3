// Finds a runtime's GPU in the system, and reads its sensors.
#pragma once

#include "device/device.h"

// `root` is "" but in tests.
void hwr_site_find(const hwr_backend *backend, const char *root, unsigned index,
                   hwr_gpu_site *site);

// A vendor's library of sensors is called only in a step of its own, read_inventory. So if it
// crashes, the supervisor knows to do the job again without it.

// Sets the device's `sensors`, or says why it cannot.
hwr_cause hwr_site_start_sensors(hwr_device *device);

// Everything is unknown if `site` is NULL. If the device has no sensors, or has failed with more
// than a wrong result, only the PCI tree is read.
hwr_readings hwr_site_read(hwr_device *device, const hwr_gpu_site *site, hwr_sensing asked);
