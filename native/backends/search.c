#include "backends/search.h"

#include "device/backend.h"
#include "os/files.h"
#include "os/install.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AFTER_NUMBER HWR_BY_SYSTEM("", ".dll")
#define LIBRARIES HWR_BY_SYSTEM("lib", "bin")

static const char *const system_folders[] = {"/usr/local/lib", "/usr/lib/*-linux-gnu", "/usr/lib64",
                                             "/usr/lib", NULL};

// Under site-packages: NVIDIA's wheels, AMD's, and PyTorch's own, which has them on Windows.
static const char *const pip_folders[] = {"nvidia/cu*/" LIBRARIES, "nvidia/cu*/bin/x86_64",
                                          "_rocm_sdk_core/" LIBRARIES, "torch/lib"};

typedef struct {
    char *path;
    char release[32]; // as its real file's name gives it, such as 6.3.42131; may be empty
} candidate;

typedef struct {
    const hwr_library_search *search;
    candidate *items;
    size_t count;
} candidates;

// The numbers that follow the library's name in `path`, or "".
static const char *release_in(const char *path, const char *numbered) {
    const char *file = hwr_path_name(path);
    size_t length = numbered ? strlen(numbered) : 0;
    return numbered && strncmp(file, numbered, length) == 0 ? file + length : "";
}

static void add(candidates *found, const char *path, const char *release) {
    unsigned long major = strtoul(release, NULL, 10);
    if (*release && (major < found->search->oldest || major > found->search->newest)) {
        return;
    }
    candidate *items = hwr_array_grow(found->items, found->count, sizeof *items);
    found->items = items ? items : found->items;
    char *copy = items ? hwr_string_copy(path) : NULL;
    if (copy) {
        candidate *added = &items[found->count++];
        added->path = copy;
        snprintf(added->release, sizeof added->release, "%s", release);
    }
}

static void add_file(const char *path, void *context) {
    candidates *found = context;
    char real[HWR_PATH_MAX];
    const char *release =
        hwr_path_resolve(path, real) ? release_in(real, found->search->numbered) : "";
    add(found, path, *release ? release : release_in(path, found->search->numbered));
}

static void add_files(candidates *found, const char *folder, bool takes_plain_name) {
    const hwr_library_search *search = found->search;
    if (search->numbered) {
        hwr_paths_each(add_file, found, folder, "%s?" AFTER_NUMBER, search->numbered);
        hwr_paths_each(add_file, found, folder, "%s??" AFTER_NUMBER, search->numbered);
    }
    if (search->plain && takes_plain_name) {
        hwr_paths_each(add_file, found, folder, "%s", search->plain);
    }
}

static void add_any_name(const char *folder, void *found) {
    add_files(found, folder, true);
}

static void add_folder(const char *folder, void *context) {
    candidates *found = context;
    const char *beside = found->search->beside;
    add_files(found, folder, !beside || hwr_paths_are_same(folder, beside));
}

static int newest_first(const void *left, const void *right) {
    const candidate *a = left, *b = right;
    int order = hwr_compare_naturally(b->release, a->release);
    return order ? order : hwr_compare_naturally(b->path, a->path);
}

// Also empties the list.
static void *load_newest(candidates *found) {
    void *library = NULL;
    if (found->count) {
        qsort(found->items, found->count, sizeof *found->items, newest_first);
    }
    for (size_t i = 0; i < found->count; i++) {
        char *path = found->items[i].path;
        if (!library) {
            library = hwr_library_load(path);
            // Seen with --verbose, where it explains why an installed library was not used.
            const char *error = library ? NULL : hwr_library_error();
            if (!error) {
                fprintf(stderr, "worker: loaded %s\n", path);
            } else if (hwr_path_name(path) != path || strncmp(error, path, strlen(path)) != 0) {
                fprintf(stderr, "worker: %s\n", error);
            }
        }
        free(path);
    }
    free(found->items);
    *found = (candidates){found->search};
    return library;
}

static void *load_from_users_path(candidates *found) {
    void *library = NULL;
    bool was_any_broken = false;
    char folder[HWR_PATH_MAX];
    for (const char *list = getenv(HWR_LIBRARY_PATH);
         !library && hwr_path_take_until(&list, HWR_LIBRARY_PATH_SEPARATORS, folder);) {
        // An empty entry is the current folder by accident. On Windows that never counts.
        if (HWR_IS_WINDOWS ? hwr_path_is_absolute(folder) : *folder != '\0') {
            add_folder(folder, found);
        }
        bool has_any = found->count > 0;
        library = load_newest(found);
        was_any_broken |= has_any && !library;
    }
    if (was_any_broken && !library) {
        hwr_backend_notes |= HWR_BIT(HWR_NOTE_USERS_LIBRARY_BROKEN);
    }
    return library;
}

static void add_folders(candidates *found, const char *const *patterns) {
    for (; patterns && *patterns; patterns++) {
        hwr_paths_each(add_folder, found, NULL, "%s", *patterns);
    }
}

// The linker's cache cannot be listed, so each name is offered to it. Such a name has only its
// major number, which puts it after the files of that major.
static void add_names(candidates *found) {
    const hwr_library_search *search = found->search;
    for (unsigned major = search->oldest; search->numbered && major <= search->newest; major++) {
        char name[64];
        snprintf(name, sizeof name, "%s%u" AFTER_NUMBER, search->numbered, major);
        add(found, name, release_in(name, search->numbered));
    }
    if (HWR_IS_WINDOWS && search->plain && !search->beside) {
        add(found, search->plain, "");
    }
}

// One that must match another is taken from that one's packages, and from no others of pip's.
static void *load_from_packages(candidates *found) {
    const char *beside = found->search->beside;
    char folder[HWR_PATH_MAX];
    if (beside) {
        add_folder(beside, found);
        // pip's ROCm has HIP in one package, and the libraries in the next.
        hwr_paths_each(add_any_name, found, beside, "../../_rocm_sdk_libraries*/" LIBRARIES);
    }
    for (const char *list = beside || found->search->shuns_pip ? NULL : getenv(HWR_WHEEL_PACKAGES);
         !found->count && hwr_path_take_from_list(&list, folder);) {
        for (size_t i = 0; i < HWR_COUNT_OF(pip_folders); i++) {
            hwr_paths_each(add_folder, found, folder, "%s", pip_folders[i]);
        }
    }
    const char *sdk = found->search->sdk_variable ? getenv(found->search->sdk_variable) : NULL;
    if (!found->count && sdk && hwr_path_is_absolute(sdk)) {
        hwr_paths_each(add_folder, found, sdk, LIBRARIES);
    }
    return load_newest(found);
}

static void *load_from_system(candidates *found) {
    add_folders(found, found->search->folders);
    add_folders(found, HWR_IS_WINDOWS ? NULL : system_folders);
    add_names(found);
    return load_newest(found);
}

void *hwr_library_open(const hwr_library_search *search) {
    // PATH always has the driver's folder, so it is no choice of the user's as LD_LIBRARY_PATH is.
    void *(*const places[])(candidates *) = {
        HWR_BY_SYSTEM(load_from_users_path, load_from_packages),
        HWR_BY_SYSTEM(load_from_packages, load_from_users_path), load_from_system};
    candidates found = {search};
    void *library = NULL;
    for (size_t i = 0; !library && i < HWR_COUNT_OF(places); i++) {
        library = places[i](&found);
    }
    if (!library) {
        fprintf(stderr, "worker: no %s%s could be loaded\n",
                search->plain ? search->plain : search->numbered,
                search->plain ? "" : "N" AFTER_NUMBER);
    }
    return library;
}

bool hwr_library_folder(void *library, const char *function, char folder[HWR_PATH_MAX]) {
    const char *file = hwr_library_file(library, function);
    hwr_path_folder(file ? file : "", folder);
    return *folder;
}
