// The self-test again, through the user's PyTorch. Its findings are hwr_install_facts.
#pragma once

#include "framework/install.h"
#include "worker/test_kind.h"

extern const hwr_test_kind hwr_pytorch_test;

void hwr_pytorch_draft(hwr_node report, hwr_tested_list *devices, const hwr_thresholds *unused);
