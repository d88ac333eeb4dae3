// The test that every device gets first: a tiny model's training, and matrix products.
#pragma once

#include "worker/test_kind.h"

extern const hwr_test_kind hwr_self_test;
