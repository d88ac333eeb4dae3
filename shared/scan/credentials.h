// Readers of a `marta:secret` that starts at `at`. In a link, an at sign ends it.
#pragma once

#include "scan/leak_scan.h"

hwr_reader hwr_read_credentials, hwr_read_credentials_of_a_link;
