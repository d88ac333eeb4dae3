#include "os/library.h"

#include "os/windows/parts.h"

#include <psapi.h>
#include <stdio.h>
#include <string.h>

#define MOST_MODULES 1024

static char last_error[HWR_PATH_MAX];

// What it needs comes from its own folder or from System32, and never from the current one.
void *hwr_library_load(const char *path) {
    char whole[HWR_PATH_MAX], words[256] = "";
    bool is_bare = hwr_path_name(path) == path;
    if (is_bare || !GetFullPathNameA(path, sizeof whole, whole, NULL)) {
        hwr_path_format(whole, "%s", path);
    }
    HMODULE library = LoadLibraryExA(whole, NULL,
                                     LOAD_LIBRARY_SEARCH_SYSTEM32 |
                                         (is_bare ? 0 : LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR));
    if (!library) {
        FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS |
                           FORMAT_MESSAGE_MAX_WIDTH_MASK,
                       NULL, GetLastError(), 0, words, sizeof words, NULL);
        hwr_path_format(last_error, "%s, or a DLL that it needs: %s", path, words);
    }
    return library;
}

void *hwr_library_load_global(const char *path) {
    return hwr_library_load(path);
}

void hwr_library_unload(void *library) {
    FreeLibrary(library);
}

const char *hwr_library_error(void) {
    return last_error;
}

static HMODULE find_owner(const char *name) {
    HMODULE modules[MOST_MODULES];
    DWORD bytes = 0;
    EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &bytes);
    for (size_t i = 0; i < MOST_MODULES && i < bytes / sizeof(HMODULE); i++) {
        if (GetProcAddress(modules[i], name)) {
            return modules[i];
        }
    }
    return NULL;
}

bool hwr_library_bind(void *library, const char *name, void *slot) {
    HMODULE owner = library ? library : find_owner(name);
    FARPROC symbol = owner ? GetProcAddress(owner, name) : NULL;
    memcpy(slot, (const void *)&symbol, sizeof symbol);
    return symbol != NULL;
}

const char *hwr_library_file(void *library, const char *function) {
    static char path[HWR_PATH_MAX];
    // dlsym also looks in what a library needs. Windows does not, so every loaded one is asked.
    HMODULE owner = library && GetProcAddress(library, function) ? library : find_owner(function);
    return owner && GetModuleFileNameA(owner, path, sizeof path) ? path : NULL;
}
