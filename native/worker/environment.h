// The environment of a worker.
#pragma once

#include "terms.h"

// A variable that makes a vendor's software compute in another precision, or refuse sound code.
typedef struct {
    hwr_backend_id backend;
    const char *name;
    enum { HWR_UNSET_ALWAYS, HWR_UNSET_NATIVELY, HWR_UNSET_FOR_PYTORCH } when;
} hwr_override;

// It ends with a zeroed one. The device is tested without them, and the user is told.
extern const hwr_override hwr_overrides[];

static inline bool hwr_override_is_unset(const hwr_override *override, bool is_for_pytorch) {
    return override->when != (is_for_pytorch ? HWR_UNSET_NATIVELY : HWR_UNSET_FOR_PYTORCH);
}

// Call it before any library is loaded.
void hwr_environment_prepare(bool is_for_pytorch);
