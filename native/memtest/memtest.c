// Writes patterns over a device's memory, and checks them there.
#include "memtest/test.h"

#include "device/site.h"
#include "device/tally.h"
#include "device/timing.h"
#include "os/clock.h"
#include "selftest/random.h"
#include "worker/worker.h"
#include "json/text.h"

#include <math.h>
#include <stdlib.h>

// A piece is one allocation, and one launch sweeps it. At the 5 GB/s of the slowest GPU that takes
// 0.2 s, well within a display's watchdog.
#define LARGEST_PIECE_BYTES ((uint64_t)512 << 20)
#define ITEM_BYTES (HWR_WORDS_PER_ITEM * sizeof(uint32_t))
#define SMALLEST_PIECE_BYTES (HWR_KERNEL_GROUP_SIZE * ITEM_BYTES)

// Level Zero hands a whole list of launches to the kernel's driver as one job.
#define LAUNCHES_AT_ONCE 8

// Each round has other random data. A GPU's round takes about half a second.
#define MOST_ROUNDS 8
#define ENOUGH_S 5.0

typedef struct {
    hwr_kernel kernel;
    unsigned manner;
} sweep;

// Each goes over every piece before the next begins. So a word is read only after all the others
// have been written, which empties any cache, and overwrites a cell that has two addresses. A sweep
// that the device skips leaves the wrong pattern for the next. The last six are March C-.
static const sweep sweeps[] = {
    {HWR_KERNEL_FILL_MEMORY, 0},
    {HWR_KERNEL_INVERT_MEMORY, 0},
    {HWR_KERNEL_CHECK_MEMORY, HWR_SWEEP_INVERTED},
    {HWR_KERNEL_FILL_MEMORY, HWR_SWEEP_RANDOM},
    {HWR_KERNEL_INVERT_MEMORY, HWR_SWEEP_RANDOM},
    {HWR_KERNEL_INVERT_MEMORY, HWR_SWEEP_RANDOM | HWR_SWEEP_INVERTED},
    {HWR_KERNEL_INVERT_MEMORY, HWR_SWEEP_RANDOM | HWR_SWEEP_DOWNWARDS},
    {HWR_KERNEL_INVERT_MEMORY, HWR_SWEEP_RANDOM | HWR_SWEEP_DOWNWARDS | HWR_SWEEP_INVERTED},
    {HWR_KERNEL_CHECK_MEMORY, HWR_SWEEP_RANDOM},
};

typedef struct {
    hwr_buffer buffer;
    uint64_t first_word; // of all that are tested
} piece;

typedef struct {
    hwr_device *device;
    hwr_buffer tallies;
    piece *pieces;
    size_t piece_count;
    uint64_t bytes, wanted_bytes;
    uint64_t bytes_when_full; // 0 unless the device ran out
    uint32_t seed;            // of this round's random data
    hwr_total found;
    double timed_bytes, timed_s;
} tester;

static uint64_t whole_groups(uint64_t bytes) {
    return bytes - bytes % SMALLEST_PIECE_BYTES;
}

static uint64_t least(uint64_t one, uint64_t other) {
    return one < other ? one : other;
}

static bool add_piece(tester *t, uint64_t bytes) {
    piece *pieces = hwr_array_grow(t->pieces, t->piece_count, sizeof *pieces);
    t->pieces = pieces ? pieces : t->pieces;
    hwr_buffer buffer = pieces ? hwr_device_try_allocate(t->device, bytes) : (hwr_buffer){0};
    if (buffer.address) {
        pieces[t->piece_count++] = (piece){buffer, t->bytes / sizeof(uint32_t)};
        t->bytes += bytes;
    }
    return buffer.address != NULL;
}

// Less was free than was said, so the device is now full. The rest of the system needs some.
static void give_back_a_tenth(tester *t) {
    for (uint64_t most = t->bytes - t->bytes / 10; t->bytes > most && t->piece_count > 1;) {
        hwr_buffer last = t->pieces[--t->piece_count].buffer;
        hwr_device_release(t->device, last);
        t->bytes -= last.bytes;
    }
}

// A device may limit the size of one allocation, so a refusal halves the size.
static void allocate(tester *t, uint64_t wanted) {
    t->wanted_bytes = whole_groups(wanted);
    uint64_t size = whole_groups(least(wanted, LARGEST_PIECE_BYTES));
    if (size) {
        t->tallies = hwr_tallies_try_new(t->device, (uint32_t)(size / ITEM_BYTES));
    }
    while (size && t->tallies.address && !t->device->has_failed) {
        size = whole_groups(add_piece(t, size) ? least(size, wanted - t->bytes) : size / 2);
    }
    if (t->bytes < t->wanted_bytes) {
        t->bytes_when_full = t->bytes;
        give_back_a_tenth(t);
    }
}

// A kernel numbers words in 32 bits, so the key also takes in which 16 GiB they are of.
static bool queue_sweep(const tester *t, sweep s, const piece *p) {
    uint32_t key = (uint32_t)p->first_word + (uint32_t)(p->first_word >> 32) * 0x9E3779B1U;
    hwr_launch launch =
        HWR_LAUNCH(s.kernel, hwr_sweep_args, .tallies = (hwr_tally *)t->tallies.address,
                   .memory = p->buffer.address, .items = (uint32_t)(p->buffer.bytes / ITEM_BYTES),
                   .key = s.manner & HWR_SWEEP_RANDOM ? key + t->seed : key, .manner = s.manner);
    return !t->device->has_failed && hwr_device_queue_launch(t->device, launch);
}

static void run_sweep(tester *t, sweep s) {
    for (size_t done = 0; done < t->piece_count;) {
        double bytes = 0, seconds = 0;
        hwr_device_start_timer(t->device, HWR_OPERATION_LAUNCH_KERNEL);
        for (size_t end = least(done + LAUNCHES_AT_ONCE, t->piece_count); done < end; done++) {
            size_t place = s.manner & HWR_SWEEP_DOWNWARDS ? t->piece_count - 1 - done : done;
            queue_sweep(t, s, &t->pieces[place]);
            bytes += (double)t->pieces[place].buffer.bytes;
        }
        if (hwr_device_stop_timer(t->device, &seconds) && seconds > 0) {
            t->timed_bytes += s.kernel == HWR_KERNEL_INVERT_MEMORY ? 2 * bytes : bytes;
            t->timed_s += seconds;
        }
    }
}

// The host spoils one bit of one word, and the kernel must find it. Anything more that it finds is
// the memory's own.
static void prove(tester *t, hwr_kernel kernel, uint64_t *random) {
    const piece *p = &t->pieces[hwr_random_next(random) % t->piece_count];
    size_t offset =
        hwr_random_next(random) % (p->buffer.bytes / sizeof(uint32_t)) * sizeof(uint32_t);
    uint32_t word = 0, bit = 1U << hwr_random_next(random) % 32;
    hwr_device_begin(t->device, HWR_OPERATION_LAUNCH_KERNEL);
    queue_sweep(t, (sweep){HWR_KERNEL_FILL_MEMORY, HWR_SWEEP_RANDOM}, p);
    hwr_device_download(t->device, &word, p->buffer, offset, sizeof word);
    word ^= bit;
    hwr_device_upload(t->device, p->buffer, offset, &word, sizeof word);
    hwr_device_begin(t->device, HWR_OPERATION_LAUNCH_KERNEL);
    queue_sweep(t, (sweep){kernel, HWR_SWEEP_RANDOM}, p);
    hwr_total found = hwr_tallies_take(t->device, t->tallies);
    if (!found.count || !(found.bits & bit)) {
        hwr_device_fail(t->device, HWR_CAUSE_WRONG_RESULT,
                        "the memory test's kernel missed a word that the host had spoiled");
    } else if (found.count > 1) {
        t->found.count += found.count - 1;
        t->found.bits |= found.bits & ~bit;
    }
}

// False if the device failed before it was over.
static bool run_round(tester *t, hwr_memtest_state *state) {
    uint64_t random = state->rounds;
    t->seed = (uint32_t)hwr_random_next(&random);
    for (size_t i = 0; i < HWR_COUNT_OF(sweeps); i++) {
        run_sweep(t, sweeps[i]);
        if (state->rounds == 0 && i == 0) { // memory may be placed only as it is first written
            t->timed_bytes = t->timed_s = 0;
        }
    }
    t->found = hwr_tallies_take(t->device, t->tallies);
    if (!t->found.count) {
        prove(t, HWR_KERNEL_CHECK_MEMORY, &random);
        prove(t, HWR_KERNEL_INVERT_MEMORY, &random);
    }
    if (!t->device->has_failed) {
        state->rounds++;
        state->tested_bytes = t->bytes;
        state->errors = t->found.count;
        state->failed_bits = t->found.bits;
        state->gb_per_s = t->timed_s > 0 ? t->timed_bytes / t->timed_s / 1e9 : 0;
    }
    return !t->device->has_failed;
}

// A runtime may call memory free and then refuse it.
static void note_refusals(const tester *t, uint64_t limit_bytes, hwr_memtest_state *state) {
    state->is_mostly_refused = t->bytes_when_full && 2 * t->bytes_when_full < t->wanted_bytes;
    if (t->bytes >= whole_groups(limit_bytes)) {
        state->in_use_share = NAN;
    } else if (t->bytes_when_full && !isnan(state->in_use_share)) {
        state->in_use_share = 1 - (double)t->bytes_when_full / (double)state->whole_bytes;
    }
}

// Errors are told before the sensors are read, as a crash in those would start the job again.
static void run_rounds(tester *t, const hwr_worker *worker, hwr_memtest_state state) {
    hwr_device *device = t->device;
    hwr_readings before = hwr_site_read(device, worker->site, HWR_SENSE_FOR_TESTS);
    state.temperature_c = before.of[HWR_TEMPERATURE_C];
    double started_s = hwr_clock_s();
    while (run_round(t, &state)) {
        double spent_s = hwr_clock_s() - started_s;
        double rounds = fmin(MOST_ROUNDS, ceil(ENOUGH_S * state.rounds / spent_s));
        state.seconds_left = state.errors ? 0 : fmax(0, rounds / state.rounds - 1) * spent_s;
        if (state.errors) {
            hwr_worker_tell(worker, 0, &state, sizeof state);
            hwr_device_fail(device, HWR_CAUSE_MEMORY_ERRORS, "words came back changed");
        }
        hwr_readings now = hwr_site_read(device, worker->site, HWR_SENSE_FOR_TESTS);
        state.temperature_c = now.of[HWR_TEMPERATURE_C];
        state.ecc = hwr_ecc_errors_between(&before, &now);
        hwr_worker_tell(worker, 0, &state, sizeof state);
        if (state.seconds_left == 0) {
            return;
        }
    }
}

void hwr_memtest_run(hwr_worker *worker, uint64_t bytes, hwr_memtest_state state) {
    hwr_device *device = &worker->device;
    uint64_t limit_bytes = worker->job->memory_limit_bytes;
    tester t = {device};
    uint64_t share_before = device->share_bytes;
    device->share_bytes = UINT64_MAX; // the caller has chosen how much to take
    uint64_t room = hwr_device_room(device);
    // The tallies take less than that hundredth.
    allocate(&t, least(least(bytes, limit_bytes), room - room / 100));
    if (t.piece_count) {
        note_refusals(&t, limit_bytes, &state);
        run_rounds(&t, worker, state);
    }
    for (size_t i = 0; i < t.piece_count; i++) {
        hwr_device_release(device, t.pieces[i].buffer);
    }
    hwr_device_release(device, t.tallies);
    free(t.pieces);
    device->share_bytes = share_before;
}
