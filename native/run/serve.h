// Where a worker process starts.
#pragma once

#include <stdbool.h>

// Does the job on standard input. False if there is none, as when someone starts it by hand.
bool hwr_worker_serve(void);
