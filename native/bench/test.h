// The tests that measure speed: copies, products, copies to peers, and the soak.
#pragma once

#include "bench/speeds.h"
#include "memtest/test.h"
#include "worker/test_kind.h"

typedef struct {
    hwr_peer_result to[HWR_MAX_TOPOLOGY_SIDE];
} hwr_peer_findings;

typedef struct {
    hwr_memtest_state hot_memory; // first, as the memory test tells it there
    hwr_soak_state soak;
} hwr_soak_findings;

// The findings of the first two are hwr_speeds.
extern const hwr_test_kind hwr_copies_test, hwr_products_test, hwr_peers_test, hwr_soak_test;

void hwr_benchmarks_draft(hwr_node report, hwr_tested_list *devices,
                          const hwr_thresholds *thresholds);
