// Results that processes share through files. Every self-test asks for the same large products, and
// working them out anew would be half of the time that the tests take. A result's key is a hash of
// all that it depends on, and the folder is emptied whenever this library is built.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `bytes` is a multiple of 8.
uint64_t kept_key(uint64_t so_far, const void *data, size_t bytes);

bool kept_read(uint64_t key, void *result, size_t bytes);

// A result that cannot be written is only worked out again.
void kept_write(uint64_t key, const void *result, size_t bytes);
