// A finished fleet's findings: for people, as JSON, or as a list of nodes for Slurm.
#pragma once

#include "fleet/fleet.h"

void hwr_fleet_put_words(const hwr_fleet *fleet, hwr_text *words);
void hwr_fleet_put_json(const hwr_fleet *fleet, hwr_text *json);

// One section of the words.
void hwr_fleet_put_findings(const hwr_fleet *fleet, hwr_fleet_kind kind, hwr_text *words);

// The nodes to drain, between commas. Returns how many findings were left out because their
// file's name could not be a node's.
size_t hwr_fleet_put_nodes(const hwr_fleet *fleet, hwr_text *list);

#define HWR_FLEET_ODD_NAMES "Some files with a fault are not named like a node, and are left out.\n"
