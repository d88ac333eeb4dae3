// What the PCI tree under /sys says of a device, whoever made it. Folders are resolved ones, such
// as /sys/devices/pci0000:17/0000:17:01.0/0000:18:00.0.
#pragma once

#include "os/path.h"

#define HWR_PCI_ADDRESS_SIZE 32

// NaN is unknown.
typedef struct {
    double generation, width;         // of the link to the slot, as it is now
    double max_generation, max_width; // the most that this card can do in this slot
    double numa_node;
    bool drives_display;
} hwr_pci_facts;

// `address` is in lower case. `folder` is empty if the tree does not have it.
void hwr_pci_find(const char *root, const char *address, char folder[HWR_PATH_MAX]);

hwr_pci_facts hwr_pci_read(const char *folder);

// PIX, PXB, PHB, NODE or SYS; NULL if either folder is not in a PCI tree.
const char *hwr_pci_path_between(const char *one, const char *other);

// Finds the InfiniBand and RoCE cards, in the order of their addresses. Returns how many.
size_t hwr_pci_find_nics(const char *root, char (*folders)[HWR_PATH_MAX], size_t most);
