// A device's headline figures, and which of them can be judged.
#include "bench/speeds.h"

static bool is_of_products(hwr_figure_id figure) {
    return figure <= HWR_FIGURE_FP8;
}

static const hwr_copy_speeds *copies_of(const hwr_measurements *measured, hwr_figure_id figure) {
    return &measured->speeds.copies[figure - HWR_FIGURE_H2D];
}

double hwr_figure_of(const hwr_measurements *measured, hwr_figure_id figure) {
    if (is_of_products(figure)) {
        return measured->speeds.products[figure].tflops;
    }
    if (figure != HWR_FIGURE_PEER) {
        const hwr_copy_speeds *copies = copies_of(measured, figure);
        return copies->size_count ? copies->gb_per_s[copies->size_count - 1] : 0;
    }
    double slowest = 0;
    for (size_t peer = 0; peer < HWR_MAX_TOPOLOGY_SIDE; peer++) {
        double speed = measured->peers[peer].gb_per_s;
        slowest = speed > 0 && (slowest == 0 || speed < slowest) ? speed : slowest;
    }
    return slowest;
}

static bool is_too_small(const hwr_measurements *measured, hwr_figure_id figure) {
    if (is_of_products(figure)) {
        const hwr_product_speed *product = &measured->speeds.products[figure];
        return (product->is_cramped && product->matrix_size < HWR_LEAST_JUDGED_MATRIX_SIZE) ||
               (measured->ran_out_of_memory && product->tflops == 0);
    }
    if (figure != HWR_FIGURE_PEER) {
        unsigned sizes = copies_of(measured, figure)->size_count;
        unsigned least_mib =
            figure == HWR_FIGURE_D2D ? HWR_LEAST_JUDGED_MEMORY_MIB : HWR_LEAST_JUDGED_LINK_MIB;
        return !sizes || HWR_COPY_SIZE_MIB(sizes - 1) < least_mib;
    }
    bool is_short = false, is_any_untested = false;
    for (size_t peer = 0; peer < HWR_MAX_TOPOLOGY_SIDE; peer++) {
        const hwr_peer_result *result = &measured->peers[peer];
        is_short |= result->is_short || hwr_cause_is_shortage(result->untested);
        // That there is no route is a fact of the machine, which a site may rule out.
        is_any_untested |= result->untested && result->untested != HWR_CAUSE_UNSUPPORTED_FEATURE;
    }
    return is_short || (is_any_untested && hwr_figure_of(measured, figure) == 0);
}

uint32_t hwr_figures_not_judged(const hwr_measurements *measured) {
    uint32_t figures = 0;
    for (hwr_figure_id figure = HWR_FIGURE_NONE + 1; figure < HWR_FIGURE_END; figure++) {
        figures |= is_too_small(measured, figure) ? HWR_BIT(figure) : 0;
    }
    return figures;
}

// A card with less free memory was measured at another size, which does not compare. One that was
// too slow for the larger matrices does.
static bool are_alike(const hwr_measurements *measured, const hwr_measurements *sibling,
                      hwr_figure_id figure) {
    if (is_of_products(figure)) {
        const hwr_product_speed *own = &measured->speeds.products[figure];
        return measured->speeds.matrices.library == sibling->speeds.matrices.library &&
               (!own->is_cramped ||
                own->matrix_size == sibling->speeds.products[figure].matrix_size);
    }
    return figure == HWR_FIGURE_PEER ||
           copies_of(measured, figure)->size_count == copies_of(sibling, figure)->size_count;
}

uint32_t hwr_figures_behind(const hwr_measurements *measured, const hwr_measurements *sibling) {
    uint32_t behind = 0;
    for (hwr_figure_id figure = HWR_FIGURE_NONE + 1; figure < HWR_FIGURE_END; figure++) {
        if (are_alike(measured, sibling, figure) &&
            hwr_is_well_behind(figure, hwr_figure_of(measured, figure),
                               hwr_figure_of(sibling, figure))) {
            behind |= HWR_BIT(figure);
        }
    }
    return behind & ~hwr_figures_not_judged(measured) & ~hwr_figures_not_judged(sibling);
}
