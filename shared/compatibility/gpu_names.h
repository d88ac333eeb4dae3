// Whether typed text is wholly the name of a GPU. A person's name has a model's shape too, so here
// every word must be known.
#pragma once

#include "terms.h"
#include "json/text.h"

#define HWR_GPU_NAME_MAX_BYTES 64

// What follows a name that was typed, and that no driver gave.
#define HWR_TYPED " (typed)"

// The back end of that GPU's vendor, or NONE.
hwr_backend_id hwr_gpu_name_backend(const char *name);

// Appends what the spellings of one name share, such as "NVIDIA GeForce RTX 4090" and "rtx4090".
void hwr_gpu_name_put_key(hwr_text *key, const char *name);
