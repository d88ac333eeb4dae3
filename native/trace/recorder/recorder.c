#include "trace/recorder/recorder.h"

#include "trace/recorder/join.h"
#include "trace/recorder/lanes.h"
#include "trace/recorder/launch.h"
#include "trace/recorder/store.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#define MS 1000000ULL
#define DRAIN_EVERY_NS (5 * MS)
#define SAVE_EVERY_NS (100 * MS)
#define HEARTBEAT_EVERY_NS (500 * MS)
#define EXIT_WAIT_MS 2000

static struct {
    pthread_mutex_t starting;
    bool was_started;
    uint32_t token;
    uint64_t max_bytes;
    hwr_trace_launch launch;
    char folder[PATH_MAX];
    sem_t wake;
    atomic_bool is_on, is_exiting, is_done;
} recorder = {.starting = PTHREAD_MUTEX_INITIALIZER};

hwr_lane *hwr_recorder_find_lane(void) {
    return atomic_load_explicit(&recorder.is_on, memory_order_acquire) ? hwr_lanes_own() : NULL;
}

void hwr_recorder_hurry(void) {
    int waiting = 0;
    if (atomic_load(&recorder.is_on) && sem_getvalue(&recorder.wake, &waiting) == 0 && !waiting) {
        sem_post(&recorder.wake);
    }
}

// True if it was woken early.
static bool rest(void) {
    // sem_clockwait needs a newer C library than some clusters have.
    uint64_t until_ns = hwr_clock_ns(CLOCK_REALTIME) + DRAIN_EVERY_NS;
    struct timespec until = {(time_t)(until_ns / (1000 * MS)), (long)(until_ns % (1000 * MS))};
    return sem_timedwait(&recorder.wake, &until) == 0;
}

static void record_until_exit(hwr_join *join, hwr_store *store) {
    uint64_t saved_ns = 0;
    bool has_changed = false;
    for (bool is_last = false; !is_last && !store->has_failed;) {
        bool is_urgent = rest();
        is_last = atomic_load(&recorder.is_exiting);
        uint64_t now_ns = hwr_now_ns();
        hwr_store_check(store);
        has_changed |= hwr_lanes_drain(join, now_ns + is_last);
        if (is_last || is_urgent || store->has_failed ||
            now_ns - saved_ns >= (has_changed ? SAVE_EVERY_NS : HEARTBEAT_EVERY_NS)) {
            if (has_changed) {
                hwr_join_save(join);
            }
            hwr_store_write_header(store, &join->counts, now_ns, is_last);
            saved_ns = now_ns;
            has_changed = false;
        }
    }
}

static void *record(void *unused) {
    hwr_store *store =
        hwr_store_open(recorder.folder, recorder.token, recorder.max_bytes, recorder.launch);
    hwr_join *join = store ? calloc(1, sizeof *join) : NULL;
    if (join) {
        join->store = store;
        join->token = recorder.token;
        record_until_exit(join, store);
    }
    atomic_store(&recorder.is_on, false);
    free(join);
    hwr_store_close(store);
    atomic_store(&recorder.is_done, true);
    return unused;
}

// A child has no recorder's thread. It starts afresh, with a file of its own, if it uses NCCL.
static void forget_in_child(void) {
    pthread_mutex_init(&recorder.starting, NULL);
    recorder.was_started = false;
    atomic_store(&recorder.is_on, false);
    atomic_store(&recorder.is_done, false);
    hwr_lanes_forget();
}

static bool read_settings(void) {
    const char *folder = secure_getenv(HWR_TRACE_DIR_VARIABLE);
    const char *size = secure_getenv(HWR_TRACE_SIZE_VARIABLE);
    if (!folder || !*folder || strlen(folder) >= sizeof recorder.folder) {
        return false;
    }
    memcpy(recorder.folder, folder, strlen(folder) + 1);
    recorder.launch = hwr_launch_read();
    char *end = NULL;
    uint64_t bytes = size ? strtoull(size, &end, 10) : 0;
    bytes = bytes && !*end ? bytes : HWR_TRACE_DEFAULT_BYTES;
    bytes = bytes > HWR_TRACE_MIN_BYTES ? bytes : HWR_TRACE_MIN_BYTES;
    recorder.max_bytes = bytes < HWR_TRACE_MAX_BYTES ? bytes : HWR_TRACE_MAX_BYTES;
    return true;
}

static void start_thread(void) {
    static bool has_hooks;
    has_hooks =
        has_hooks || (hwr_lanes_prepare() && pthread_atfork(NULL, NULL, forget_in_child) == 0);
    if (!has_hooks || sem_init(&recorder.wake, 0, 0) != 0) {
        return;
    }
    if (getrandom(&recorder.token, sizeof recorder.token, GRND_NONBLOCK) < 0) {
        recorder.token = (uint32_t)hwr_now_ns() ^ (uint32_t)getpid() << 10;
    }
    recorder.token += !recorder.token;
    // The job's signals must not land on this thread, nor its SIGXFSZ on the job.
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    atomic_store(&recorder.is_on, true);
    pthread_t thread;
    if (pthread_create(&thread, NULL, record, NULL) == 0) {
        pthread_detach(thread);
    } else {
        atomic_store(&recorder.is_on, false);
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

uint32_t hwr_recorder_start(void) {
    int error = errno;
    pthread_mutex_lock(&recorder.starting);
    if (!recorder.was_started && read_settings()) {
        start_thread();
    }
    recorder.was_started = true;
    pthread_mutex_unlock(&recorder.starting);
    errno = error;
    return atomic_load(&recorder.is_on) ? recorder.token : 0;
}

// The wait is bounded, as a file system can hang for good.
__attribute__((destructor)) static void finish(void) {
    if (atomic_load(&recorder.is_on)) {
        atomic_store(&recorder.is_exiting, true);
        sem_post(&recorder.wake);
        for (int i = 0; i < EXIT_WAIT_MS && !atomic_load(&recorder.is_done); i++) {
            nanosleep(&(struct timespec){.tv_nsec = MS}, NULL);
        }
    }
}
