#include "standins/system.h"

#include <signal.h>
#include <sys/mman.h>

void *standin_map(size_t bytes, bool is_usable) {
    void *pages = mmap(NULL, bytes, is_usable ? PROT_READ | PROT_WRITE : PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    madvise(pages, bytes, MADV_HUGEPAGE);
    return pages == MAP_FAILED ? NULL : pages;
}

void standin_unmap(void *address, size_t bytes) {
    munmap(address, bytes);
}

void standin_crash(void) {
    signal(SIGSEGV, SIG_DFL); // ASan's handler is slow to describe a crash that was asked for
    raise(SIGSEGV);
}
