// rocBLAS and hipBLASLt keep their kernels in files, a set for each architecture. Asked for a card
// that has none, the first aborts and the second can crash, so the files are looked at first.
// The places and names are those of each library's tensile_host.cpp, from ROCm 5.2 to 7.
#include "backends/cuda_hip/hip.h"

#include "os/files.h"

#include <stdlib.h>

typedef struct {
    const char *architecture;
    bool has_any, has_card;
} survey;

static bool has(const char *folder, const char *pattern, const char *architecture) {
    return hwr_paths_each(NULL, NULL, folder, pattern, architecture) > 0;
}

static void look_for_card(const char *folder, void *context) {
    survey *s = context;
    s->has_card |= has(folder, "TensileLibrary_lazy_%s.*", s->architecture) ||
                   has(folder, "TensileLibrary_%s.*", s->architecture) ||
                   // Early releases have one index, and a code object for each architecture.
                   (hwr_paths_each(NULL, NULL, folder, "TensileLibrary.*") &&
                    has(folder, "*%s*co", s->architecture));
}

static void look_in(const char *folder, void *context) {
    survey *s = context;
    s->has_any = true;
    look_for_card(folder, s);
    hwr_paths_each(look_for_card, s, folder, "%s", s->architecture);
    hwr_paths_each(look_for_card, s, folder, "%s-xnack?", s->architecture);
}

bool hwr_tensile_lacks(const char *name, const char *variable, const char *folder,
                       const char *architecture) {
    survey s = {architecture};
    const char *chosen = getenv(variable);
    if (chosen) {
        look_in(chosen, &s);
    } else {
        hwr_paths_each(look_in, &s, folder, "%s/library", name);
        hwr_paths_each(look_in, &s, folder, "%s/*/library", name); // Debian's have a version
        hwr_paths_each(look_in, &s, folder, "../%s/library", name);
        hwr_paths_each(look_in, &s, folder, "../Tensile/library");
    }
    return s.has_any && !s.has_card;
}
