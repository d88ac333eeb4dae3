#include "compatibility/gpu_names.h"

#include "intake/words.h"

static const struct {
    hwr_backend_id backend;
    const char *vendor;
    const char *families; // each of which needs a number
    const char *letters;  // that such a number may start with
    const char *whole;    // names that need no more
} vendors[] = {
    {HWR_BACKEND_CUDA, "nvidia", "geforce rtx gtx gt mx quadro tesla", "a k m p t gp gv",
     "titan orin a2 a10 a10g a16 a30 a40 a100 a800 a2000 a4000 a4500 a5000 a5500 a6000 "
     "b100 b200 b300 gb10 gb200 gb300 gh200 h20 h100 h200 h800 k80 l4 l20 l40 l40s m40 m60 p4 p40 "
     "p100 t4 v100 v100s"},
    {HWR_BACKEND_ROCM, "amd", "radeon rx instinct vega", "r v w wx mi",
     "vii mi25 mi50 mi60 mi100 mi210 mi250 mi250x mi300a mi300x mi325x mi350x mi355x"},
    {HWR_BACKEND_XPU, "intel", "arc iris uhd flex", "a b", "xe a310 a380 a580 a750 a770 b570 b580"},
    {HWR_BACKEND_MPS, "apple", "", "", "m1 m2 m3 m4 m5"},
};

#define COMMON_WORDS                                                                              \
    "r tm ti super xt xtx gre d x v xp q pro ai max ultra laptop mobile gpu graphics ada "        \
    "generation "                                                                                 \
    "blackwell workstation server edition pcie sxm sxm2 sxm4 sxm5 nvl hbm2 hbm2e hbm3 hbm3e oam " \
    "jetson agx nx nano data center gb"

typedef struct {
    bool has_family, is_whole, is_unknown;
    int numbers, sizes;
} reading;

static const char *skip_class(const char *at, const char *end, bool (*is_member)(char)) {
    while (at < end && is_member(*at)) {
        at++;
    }
    return at;
}

// Such as 4090, A4000, 7900XTX, RTX3060Ti and 24GB.
static void read_number(reading *read, size_t vendor, const char *start, const char *end) {
    const char *digits = skip_class(start, end, hwr_is_letter),
               *suffix = skip_class(digits, end, hwr_is_digit);
    bool is_glued_family = hwr_equals_any(start, digits, vendors[vendor].families);
    if (digits == start && suffix - digits <= 3 &&
        (hwr_equals_any(suffix, end, "gb g") ||
         hwr_starts_with_word(suffix, suffix + strlen(suffix), " gb"))) {
        read->sizes++;
        return;
    }
    read->has_family |= is_glued_family;
    read->numbers++;
    read->is_unknown |=
        suffix - digits < 2 || suffix - digits > 4 ||
        !(digits == start || is_glued_family ||
          hwr_equals_any(start, digits, vendors[vendor].letters)) ||
        !(suffix == end || hwr_equals_any(suffix, end, "ti super s d m t v x xt xtx gre"));
}

static bool is_of_vendor(const char *name, const char *end, size_t vendor) {
    reading read = {0};
    for (const char *at = name; at < end && !read.is_unknown;) {
        const char *word_end = skip_class(at, end, hwr_is_alnum);
        if (word_end == at) {
            read.is_unknown = !hwr_is_one_of(*at++, " -()");
            continue;
        }
        if (hwr_equals_any(at, word_end, vendors[vendor].whole)) {
            read.is_whole = true;
        } else if (hwr_equals_any(at, word_end, vendors[vendor].families)) {
            read.has_family = true;
        } else if (!hwr_equals_any(at, word_end, vendors[vendor].vendor) &&
                   !hwr_equals_any(at, word_end, COMMON_WORDS)) {
            read_number(&read, vendor, at, word_end);
        }
        at = word_end;
    }
    return !read.is_unknown && read.sizes <= 1 &&
           (read.numbers ? read.numbers == 1 && read.has_family : read.is_whole);
}

hwr_backend_id hwr_gpu_name_backend(const char *name) {
    size_t length = strlen(name);
    // One word with no number, such as Orin, is a person too.
    bool has_context = strpbrk(name, " 0123456789") != NULL;
    for (size_t i = 0; has_context && hwr_is_letter(*name) && length <= HWR_GPU_NAME_MAX_BYTES &&
                       i < HWR_COUNT_OF(vendors);
         i++) {
        if (is_of_vendor(name, name + length, i)) {
            return vendors[i].backend;
        }
    }
    return HWR_BACKEND_NONE;
}

static bool is_in_word(char c) {
    return hwr_is_alnum(c) || (unsigned char)c > '~';
}

void hwr_gpu_name_put_key(hwr_text *key, const char *name) {
    for (const char *end = name + strlen(name); name < end;) {
        const char *word_end = skip_class(name, end, is_in_word);
        bool tells_models_apart = !hwr_equals_any(
            name, word_end, "nvidia geforce tesla amd radeon instinct intel r tm graphics typed");
        for (; tells_models_apart && name < word_end; name++) {
            hwr_text_add(key, &(char){hwr_to_lower(*name)}, 1);
        }
        name = word_end + (word_end < end);
    }
}
