#include "trace/recorder/store.h"

#include "trace/recorder/recorder.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Inlined, it makes GCC 12 take the header for its first member, and warn.
__attribute__((noinline)) static void write_block(hwr_store *store, hwr_trace_block *block,
                                                  uint64_t place) {
    if (store->has_failed) {
        return;
    }
    block->checksum = hwr_trace_checksum(block);
    if (pwrite(store->descriptor, block, sizeof *block, (off_t)(place * sizeof *block)) !=
        (ssize_t)sizeof *block) {
        store->has_failed = true;
    } else if (place >= store->header.header.blocks) {
        store->header.header.blocks = place + 1;
    }
}

static uint64_t take_place(hwr_store *store) {
    do {
        store->cursor = store->cursor + 1 < store->max_blocks ? store->cursor + 1 : 1;
    } while (store->is_state[store->cursor / 8] >> store->cursor % 8 & 1);
    return store->cursor;
}

static int create_file(const char *folder, const hwr_trace_header *header) {
    char path[PATH_MAX];
    int length = snprintf(path, sizeof path, "%s/%u-%08x" HWR_TRACE_SUFFIX, folder, header->pid,
                          header->token);
    if (length < 0 || (size_t)length >= sizeof path) {
        return -1;
    }
    mkdir(folder, 0700); // on a node's own disk, `trace record` may not have made it
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor >= 0 && descriptor <= STDERR_FILENO) {
        // The job has closed a standard stream, and may still print to it.
        int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(descriptor);
        descriptor = moved;
    }
    return descriptor;
}

hwr_store *hwr_store_open(const char *folder, uint32_t token, uint64_t max_bytes,
                          hwr_trace_launch launch) {
    uint64_t max_blocks = max_bytes / HWR_TRACE_BLOCK_BYTES;
    hwr_store *store = calloc(1, sizeof *store + max_blocks / 8 + 1);
    if (!store) {
        return NULL;
    }
    store->max_blocks = max_blocks;
    store->header.kind = HWR_BLOCK_HEADER;
    store->state.kind = HWR_BLOCK_STATE;
    store->events.kind = HWR_BLOCK_EVENTS;
    store->events.serial = 1;
    hwr_trace_header *header = &store->header.header;
    memcpy(header->magic, HWR_TRACE_MAGIC, sizeof header->magic);
    header->version = HWR_TRACE_VERSION;
    header->ending = HWR_ENDING_OPEN;
    header->token = token;
    header->pid = (uint32_t)getpid();
    header->launch = launch;
    header->blocks = 1;
    header->started_ns = header->updated_ns = hwr_now_ns();
    header->started_unix_ns = hwr_clock_ns(CLOCK_REALTIME);
    gethostname(header->host, sizeof header->host - 1);
    store->descriptor = create_file(folder, header);
    if (store->descriptor < 0) {
        free(store);
        return NULL;
    }
    store->has_failed = fstat(store->descriptor, &store->identity) != 0;
    write_block(store, &store->header, 0);
    // Both sets get a block now, so that the totals can be saved on a disk that fills later.
    for (int set = 0; set < 2; set++) {
        hwr_store_write_state(store, NULL, 0);
    }
    return store;
}

void hwr_store_check(hwr_store *store) {
    struct stat now;
    if (fstat(store->descriptor, &now) != 0 || now.st_ino != store->identity.st_ino ||
        now.st_dev != store->identity.st_dev) {
        store->descriptor = -1;
        store->has_failed = true;
    }
}

void hwr_store_close(hwr_store *store) {
    if (store && store->descriptor >= 0) {
        if (store->has_failed) {
            // The header has its place already, so this can work on a full disk.
            store->has_failed = false;
            store->header.header.ending = HWR_ENDING_WRITE_FAILED;
            write_block(store, &store->header, 0);
        }
        close(store->descriptor);
    }
    free(store);
}

static void write_events(hwr_store *store) {
    if (store->events.count && !store->has_failed) {
        store->events_place = store->events_place ? store->events_place : take_place(store);
        write_block(store, &store->events, store->events_place);
    }
}

void hwr_store_add_event(hwr_store *store, const hwr_trace_event *event) {
    hwr_trace_block *block = &store->events;
    block->events[block->count++] = *event;
    if (block->count == HWR_BLOCK_EVENT_COUNT) {
        write_events(store);
        memset(block->bytes, 0, sizeof block->bytes);
        block->count = 0;
        block->serial++;
        store->events_place = 0;
    }
}

static void write_state_block(hwr_store *store) {
    hwr_trace_block *block = &store->state;
    uint64_t *place = &store->state_places[block->serial % 2][block->part];
    bool had_failed = store->has_failed;
    if (!*place && !had_failed) {
        *place = take_place(store);
        store->is_state[*place / 8] |= (uint8_t)(1U << *place % 8);
    }
    if (*place) {
        // A full disk still lets a block that exists be replaced.
        store->has_failed = had_failed && *place >= store->header.header.blocks;
        write_block(store, block, *place);
        store->has_failed |= had_failed;
    }
}

void hwr_store_write_state(hwr_store *store, const hwr_trace_record *records, size_t count) {
    hwr_trace_block *block = &store->state;
    size_t most = store->max_blocks / 4, parts = count / HWR_BLOCK_RECORDS + 1, done = 0;
    most = most < HWR_TRACE_MAX_STATE_BLOCKS ? most : HWR_TRACE_MAX_STATE_BLOCKS;
    block->parts = (uint16_t)(parts < most ? parts : most);
    block->serial++;
    for (block->part = 0; block->part < block->parts; block->part++) {
        memset(block->bytes, 0, sizeof block->bytes);
        for (block->count = 0; block->count < HWR_BLOCK_RECORDS && done < count; block->count++) {
            block->records[block->count] = records[done++];
        }
        write_state_block(store);
    }
    store->header.header.records_left_out = count - done;
    write_events(store);
}

void hwr_store_write_header(hwr_store *store, const hwr_trace_counts *counts, uint64_t now_ns,
                            bool has_exited) {
    hwr_trace_header *header = &store->header.header;
    store->header.serial = store->state.serial;
    header->counts = *counts;
    header->updated_ns = now_ns;
    header->ending = has_exited ? HWR_ENDING_EXITED : HWR_ENDING_OPEN;
    write_block(store, &store->header, 0);
}
