// Finding the tested card among PyTorch's, and whether a build has kernels for it.
#include "check.h"
#include "framework/cards.h"

static void test_misfits(void) {
    static const struct {
        const char *card, *built;
        hwr_architecture_gap expected;
    } cases[] = {
        {"sm_89", "[\"sm_80\", \"sm_86\", \"sm_90\"]", HWR_GAP_NONE},
        {"sm_120", "[\"sm_50\", \"sm_90\"]", HWR_GAP_NEWER},
        {"sm_120", "[\"sm_90\", \"compute_90\"]", HWR_GAP_NONE},
        {"sm_120", "[\"sm_90a\", \"compute_90a\"]", HWR_GAP_NEWER},
        {"sm_103", "[\"sm_100f\"]", HWR_GAP_NONE},
        {"sm_61", "[\"sm_75\", \"sm_120\", \"compute_120\"]", HWR_GAP_OLDER},
        {"sm_80", "[\"sm_75\", \"sm_86\"]", HWR_GAP_LEFT_OUT},
        {"gfx90a", "[\"gfx908\", \"gfx90a:xnack-\"]", HWR_GAP_NONE},
        {"gfx1031", "[\"gfx90a\", \"gfx1030\", \"gfx1100\"]", HWR_GAP_LEFT_OUT},
        {"gfx1201", "[\"gfx942\", \"gfx1100\"]", HWR_GAP_NEWER},
        {"gfx803", "[\"gfx900\"]", HWR_GAP_OLDER},
        {"gfx1103", "[\"gfx942\", \"gfx11-generic\"]", HWR_GAP_NONE},
        {"gfx1103", "[\"gfx942\", \"amdgcnspirv\"]", HWR_GAP_NONE},
        {"sm_90", "[]", HWR_GAP_NONE},
        {NULL, "[\"sm_90\"]", HWR_GAP_NONE},
    };
    for (size_t i = 0; i < HWR_COUNT_OF(cases); i++) {
        cJSON *built = cJSON_Parse(cases[i].built);
        CHECK(built && hwr_card_architecture_gap(cases[i].card, built) == cases[i].expected,
              "case %zu", i);
        cJSON_Delete(built);
    }
}

#define AT(bus) "{\"address\": \"0000:" bus ":00.\"}"
#define NAMED(model) "{\"model\": \"" model "\"}"

static void test_finding(void) {
    static const struct {
        hwr_native_card card;
        const char *listed;
        unsigned index;
        int expected;
    } cases[] = {
        {{2, "0000:b0:00.0"}, "[" AT("b0") "," AT("c0") "]", 1, 0},
        {{2, "0000:b0:00.1"}, "[" AT("b0") "," AT("b0") "]", 1, 1}, // partitions
        {{3, "0000:b0:00.1"}, "[" AT("b0") "," AT("b0") "]", 1, -1},
        {{1, "0000:b0:00.0"}, "[" AT("c0") "]", 0, -1},
        {{2, "0000:b0:00.0"}, "[{}, {}]", 1, 1}, // before PyTorch 2.8
        {{2, "0000:b0:00.0"}, "[{}]", 0, -1},
        {{3, "", {"Arc", 1, 2}}, "[" NAMED("Arc") "," NAMED("Arc") "]", 2, 1},
        {{3, "", {"Arc", 0, 2}}, "[" NAMED("Arc") "]", 0, -1},
        {{2, "", {"Iris", 0, 1}}, "[" NAMED("Arc") "]", 0, -1},
        {{0}, "[{}, {}]", 1, 1}, // nothing was tested natively
        {{0}, "[]", 0, -1},
    };
    for (size_t i = 0; i < HWR_COUNT_OF(cases); i++) {
        cJSON *listed = cJSON_Parse(cases[i].listed);
        CHECK(listed && hwr_card_find(&cases[i].card, cases[i].index, listed) == cases[i].expected,
              "case %zu", i);
        cJSON_Delete(listed);
    }
}

int main(void) {
    test_misfits();
    test_finding();
    return finish_checks();
}
