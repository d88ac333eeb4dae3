// What the pretend GPU needs of the system: posix.c and windows.c each give it.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whole pages of zeros, or else addresses that cannot be used. NULL if there are none.
void *standin_map(size_t bytes, bool is_usable);
void standin_unmap(void *address, size_t bytes);

__attribute__((visibility("default"))) void standin_crash(void);

// c = alpha × a × bᵀ, by rows.
void standin_dgemm(size_t rows, size_t columns, size_t depth, double alpha, const double *a,
                   const double *b, double *c);
