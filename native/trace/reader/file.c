#include "trace/reader/file.h"

#include "os/files.h"

#include <stdlib.h>

#define ATTEMPTS 4 // at a block that a running job may be replacing

static bool is_sound_subject(const hwr_trace_subject *subject) {
    return subject->comm <= HWR_MAX_COMMS && subject->collective < HWR_COLLECTIVE_END;
}

static bool is_sound_event(const hwr_trace_event *event) {
    return event->kind && event->kind < HWR_TRACE_END && is_sound_subject(&event->subject);
}

static bool is_sound_record(const hwr_trace_record *record) {
    switch (record->kind) {
    case HWR_RECORD_COMM:
        return record->comm.number && record->comm.number <= HWR_MAX_COMMS &&
               record->comm.rank >= 0 && record->comm.rank < record->comm.ranks &&
               record->comm.ranks <= HWR_MAX_RANKS && is_sound_subject(&record->comm.last);
    case HWR_RECORD_DEVICE:
        return true;
    case HWR_RECORD_FAILURE:
        return is_sound_subject(&record->failure.subject);
    case HWR_RECORD_PART:
        return is_sound_subject(&record->part.subject);
    case HWR_RECORD_TOTAL:
        return record->total.comm <= HWR_MAX_COMMS && record->total.collective &&
               record->total.collective < HWR_COLLECTIVE_END &&
               record->total.algorithm < HWR_ALGORITHM_END &&
               record->total.protocol < HWR_PROTOCOL_END && record->total.size_log2_plus_1 <= 64;
    case HWR_RECORD_LINK:
        return record->link.comm <= HWR_MAX_COMMS;
    case HWR_RECORD_LATENCY:
        return record->latency.comm <= HWR_MAX_COMMS;
    case HWR_RECORD_QP:
        return is_sound_subject(&record->qp.oldest);
    default:
        return false;
    }
}

static bool is_sound_block(const hwr_trace_block *block, uint64_t place) {
    if (block->checksum != hwr_trace_checksum(block)) {
        return false;
    }
    if (place == 0) {
        const hwr_trace_launch *launch = &block->header.launch;
        bool is_sound_launch = launch->rank >= 0 && launch->ranks <= HWR_MAX_RANKS &&
                               (launch->rank < launch->ranks || (!launch->rank && !launch->ranks));
        return is_sound_launch && block->kind == HWR_BLOCK_HEADER &&
               block->header.ending >= HWR_ENDING_OPEN &&
               block->header.ending <= HWR_ENDING_WRITE_FAILED;
    }
    bool is_state = block->kind == HWR_BLOCK_STATE;
    bool is_sound = is_state
                        ? block->count <= HWR_BLOCK_RECORDS && block->part < block->parts &&
                              block->parts <= HWR_TRACE_MAX_STATE_BLOCKS
                        : block->kind == HWR_BLOCK_EVENTS && block->count <= HWR_BLOCK_EVENT_COUNT;
    for (size_t i = 0; is_sound && i < block->count; i++) {
        is_sound =
            is_state ? is_sound_record(&block->records[i]) : is_sound_event(&block->events[i]);
    }
    return is_sound;
}

static hwr_read_status read_block(FILE *stream, hwr_trace_file *file, uint64_t place,
                                  hwr_trace_block *block) {
    file->failed_block = place;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (!hwr_file_seek(stream, place * sizeof *block) ||
            fread(block, sizeof *block, 1, stream) != 1) {
            return ferror(stream) ? HWR_READ_FAILED : HWR_READ_DAMAGED;
        }
        if (is_sound_block(block, place)) {
            return HWR_READ_OK;
        }
        fflush(stream);
    }
    return HWR_READ_DAMAGED;
}

static void make_printable(char *name, size_t size) {
    name[size - 1] = '\0';
    for (; *name; name++) {
        *name = (char)(*name > ' ' && *name <= '~' && *name != '"' && *name != '\\' ? *name : '?');
    }
}

static hwr_read_status read_header(FILE *stream, hwr_trace_file *file) {
    hwr_trace_block block = {0};
    size_t length = fread(&block, 1, sizeof block, stream);
    size_t magic = sizeof block.header.magic;
    if (ferror(stream)) {
        return HWR_READ_FAILED;
    }
    if (memcmp(block.header.magic, HWR_TRACE_MAGIC, length < magic ? length : magic) != 0) {
        return HWR_READ_NOT_A_TRACE;
    }
    if (length < sizeof block) {
        return HWR_READ_EMPTY;
    }
    if (!block.header.version || block.header.version > HWR_TRACE_VERSION) {
        return HWR_READ_OTHER_VERSION;
    }
    hwr_read_status status = read_block(stream, file, 0, &block);
    int64_t size = hwr_file_size(stream);
    if (status != HWR_READ_OK || size < 0) {
        return size < 0 ? HWR_READ_FAILED : status;
    }
    file->header = block.header;
    file->generation = block.serial;
    make_printable(file->header.host, sizeof file->header.host);
    file->blocks = (uint64_t)size / sizeof block;
    file->is_cut_short = file->blocks < file->header.blocks;
    return HWR_READ_OK;
}

// One of the two sets of blocks that the state is written to.
typedef struct {
    uint64_t places[HWR_TRACE_MAX_STATE_BLOCKS];
    hwr_trace_record *records;
    size_t count;
    uint64_t generation;
    bool is_whole;
} state_set;

static void note_progress(hwr_trace_file *file, uint64_t time_ns) {
    file->progress_ns = time_ns > file->progress_ns ? time_ns : file->progress_ns;
}

static hwr_read_status find_blocks(FILE *stream, hwr_trace_file *file, state_set sets[2]) {
    uint64_t oldest = UINT64_MAX;
    for (uint64_t place = 1; place < file->blocks; place++) {
        hwr_trace_block block;
        hwr_read_status status = read_block(stream, file, place, &block);
        if (status != HWR_READ_OK) {
            return status;
        }
        if (block.kind == HWR_BLOCK_STATE) {
            sets[block.serial % 2].places[block.part] = place;
            continue;
        }
        file->events_held += block.count;
        for (size_t i = 0; i < block.count; i++) {
            if (block.events[i].kind >= HWR_TRACE_ENQUEUE) {
                note_progress(file, block.events[i].time_ns);
            }
        }
        if (block.serial < oldest) {
            oldest = block.serial;
            file->oldest_block = place;
        }
    }
    return HWR_READ_OK;
}

// Takes the set's blocks from the first on, for as long as they are of one generation.
static hwr_read_status load_set(FILE *stream, hwr_trace_file *file, state_set *set) {
    for (size_t part = 0, parts = 1; part < parts && set->places[part]; part++) {
        hwr_trace_block block;
        hwr_read_status status = read_block(stream, file, set->places[part], &block);
        if (status != HWR_READ_OK) {
            return status;
        }
        if (block.kind != HWR_BLOCK_STATE || (part && block.serial != set->generation)) {
            break;
        }
        if (part == 0) {
            set->generation = block.serial;
            parts = block.parts;
            set->records = malloc(parts * sizeof block.records);
            if (!set->records) {
                return HWR_READ_FAILED;
            }
        }
        memcpy(set->records + set->count, block.records, block.count * sizeof *set->records);
        set->count += block.count;
        set->is_whole = part + 1 == parts;
    }
    return HWR_READ_OK;
}

static void take_state(hwr_trace_file *file, state_set sets[2]) {
    size_t newer = sets[1].generation > sets[0].generation;
    // A kill in the middle of a write leaves the older set whole, and only a moment older.
    bool is_interrupted = !sets[newer].is_whole && sets[!newer].is_whole && sets[!newer].count &&
                          file->header.ending == HWR_ENDING_OPEN;
    state_set *set = &sets[is_interrupted ? !newer : newer];
    file->is_cut_short |= !set->is_whole && file->header.ending != HWR_ENDING_WRITE_FAILED;
    file->is_current =
        set->generation >= file->generation && file->header.ending != HWR_ENDING_WRITE_FAILED;
    file->records = set->records;
    file->record_count = set->count;
    set->records = NULL;
    if (!file->progress_ns) {
        file->progress_ns = file->header.started_ns;
    }
    for (size_t i = 0; i < file->record_count; i++) {
        if (file->records[i].kind == HWR_RECORD_DEVICE) {
            make_printable(file->records[i].device.name, sizeof file->records[i].device.name);
        } else if (file->records[i].kind == HWR_RECORD_PART) {
            note_progress(file, file->records[i].part.progress_ns);
        }
    }
}

hwr_read_status hwr_trace_file_read(FILE *stream, hwr_trace_file *file) {
    state_set sets[2] = {0};
    hwr_read_status status = read_header(stream, file);
    status = status == HWR_READ_OK ? find_blocks(stream, file, sets) : status;
    status = status == HWR_READ_OK ? load_set(stream, file, &sets[0]) : status;
    status = status == HWR_READ_OK ? load_set(stream, file, &sets[1]) : status;
    if (status == HWR_READ_OK) {
        take_state(file, sets);
        if (file->header.version == 1) {
            hwr_trace_file_upgrade(file);
        }
    }
    free(sets[0].records);
    free(sets[1].records);
    return status;
}

hwr_read_status hwr_trace_file_visit(FILE *stream, hwr_trace_file *file, hwr_event_visitor *visit,
                                     void *context) {
    // The writer goes round the file, so time does too.
    for (uint64_t step = 0; file->oldest_block && step + 1 < file->blocks; step++) {
        hwr_trace_block block;
        uint64_t place = (file->oldest_block - 1 + step) % (file->blocks - 1) + 1;
        hwr_read_status status = read_block(stream, file, place, &block);
        if (status != HWR_READ_OK) {
            return status;
        }
        for (size_t i = 0; block.kind == HWR_BLOCK_EVENTS && i < block.count; i++) {
            if (!visit(&block.events[i], context)) {
                return HWR_READ_OK;
            }
        }
    }
    return HWR_READ_OK;
}
