// Whether nodes are named by their files or by their folders.
#include "fleet/files.h"

#include "os/files.h"

#include <stdlib.h>
#include <string.h>

static size_t folder_length(const hwr_node_file *file) {
    return (size_t)(hwr_path_name(file->path) - file->path);
}

static void name_by_file(const hwr_node_file *file, char node[HWR_PATH_MAX]) {
    const char *name = hwr_path_name(file->path);
    size_t length = strlen(name) - strlen(hwr_path_ending(name));
    hwr_path_format(node, "%.*s", (int)length, name);
}

static void name_by_folder(const hwr_node_file *file, char node[HWR_PATH_MAX]) {
    char folder[HWR_PATH_MAX], real[HWR_PATH_MAX];
    hwr_path_folder(file->path, folder);
    const char *name = hwr_path_name(folder);
    bool is_only_dots = !name[strspn(name, ".")];
    if (is_only_dots && hwr_path_resolve(*folder ? folder : ".", real)) {
        name = hwr_path_name(real);
    }
    hwr_path_format(node, "%s", name);
}

const char *hwr_layout_find_source(const hwr_node_file *files, size_t count,
                                   hwr_node_source *source) {
    const hwr_node_file *top = files;
    for (const hwr_node_file *file = files; file < files + count; file++) {
        if (folder_length(file) < folder_length(top)) {
            top = file;
        }
    }
    bool have_one_name = true, are_as_deep = true, are_under_top = true;
    bool folders_have_one_name = true, is_report_in_input_folder = false;
    char top_folder[HWR_PATH_MAX], folder[HWR_PATH_MAX];
    name_by_folder(top, top_folder);
    for (const hwr_node_file *file = files; file < files + count; file++) {
        have_one_name &= strcmp(hwr_path_name(file->path), hwr_path_name(top->path)) == 0;
        name_by_folder(file, folder);
        folders_have_one_name &= strcmp(folder, top_folder) == 0;
        are_under_top &= strncmp(file->path, top->path, folder_length(top)) == 0;
        are_as_deep &= folder_length(file) == folder_length(top);
        is_report_in_input_folder |= file->has_report && file->is_in_input_folder;
    }

    *source = HWR_NODE_FROM_FILE;
    // They share one folder; or the input was `reports/*`, which means the same as `reports`.
    if (are_under_top && (are_as_deep || top->is_input)) {
        return NULL;
    }
    if (is_report_in_input_folder && have_one_name && !are_under_top) {
        return "each input folder has a file of the same name, so they could be nodes or runs";
    }
    if (is_report_in_input_folder) {
        return NULL;
    }
    *source = HWR_NODE_FROM_FOLDER;
    if (!have_one_name) {
        return "the files have several names and lie in several folders, so either could be nodes";
    }
    if (folders_have_one_name) {
        return "the files have one name, and so have their folders, so all would count as one node";
    }
    return NULL;
}

static int compare_files(const void *left, const void *right) {
    const hwr_node_file *a = left, *b = right;
    int order = strcmp(a->node, b->node);
    return order ? order : strcmp(a->path, b->path);
}

bool hwr_layout_name_nodes(hwr_node_file *files, size_t count, hwr_node_source source) {
    for (hwr_node_file *file = files; file < files + count; file++) {
        char node[HWR_PATH_MAX];
        if (source == HWR_NODE_FROM_FOLDER) {
            name_by_folder(file, node);
        } else {
            name_by_file(file, node);
        }
        for (char *at = node; *at; at++) {
            if (*at < ' ' || *at > '~') { // it could steer a terminal
                *at = '?';
            }
        }
        file->node = hwr_string_copy(node);
        if (!file->node) {
            return false;
        }
    }
    qsort(files, count, sizeof *files, compare_files);
    return true;
}
