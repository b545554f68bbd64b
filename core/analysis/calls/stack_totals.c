#include "analysis/calls/stack_totals.h"

#include "base/sort.h"

void pd_stack_totals_free(pd_stack_totals *totals) {
    free(totals->lines_of);
    pd_array_free(&totals->functions);
    pd_array_free(&totals->positions);
    pd_interned_free(&totals->lines);
    pd_array_free(&totals->binaries);
    pd_names_free(&totals->binary_keys);
    pd_buffer_free(&totals->text);
}

/* Code that nothing maps is in one unknown binary for the kernel, and one for the rest. */
static bool find_binary(pd_stack_totals *totals, pd_function_total *total) {
    const pd_function *function = &totals->all->all.items[total->function];
    total->binary = PD_NO_NUMBER;
    if (function->is_thread || (!function->binary && function->has_symbol)) return true;
    pd_buffer *text = &totals->text;
    text->size = 0;
    pd_buffer_add_byte(text, function->is_kernel);
    pd_add_build_identity(text, function->binary);
    if (text->failed) return false;
    const pd_name *key = pd_names_intern(&totals->binary_keys, pd_buffer_bytes(text));
    if (!key) return false;
    total->binary = key->index;
    return key->index < totals->binaries.count ||
           pd_array_push(&totals->binaries, (pd_binary_total){.function = total->function});
}

/* Returns the position of the function's total plus one, or 0 when out of memory. */
PD_COLD uint32_t add_function(pd_stack_totals *totals, uint32_t number) {
    uint32_t *positions = totals->positions.items;
    uint32_t counted_as = totals->all->all.items[number].counted_as;
    /* Room that is not used takes no memory, whereas the copies that an array outgrows do. */
    if (!totals->functions.count && !pd_array_reserve(&totals->functions, totals->all->all.count)) {
        return 0;
    }
    if (!positions[counted_as]) {
        pd_function_total total = {.function = counted_as, .least_depth = UINT32_MAX};
        if (!find_binary(totals, &total) || !pd_array_push(&totals->functions, total)) return 0;
        positions[counted_as] = (uint32_t)totals->functions.count;
    }
    return positions[number] = positions[counted_as];
}

bool pd_stack_totals_add(pd_stack_totals *totals, const pd_code_site *sites, size_t count,
                         uint64_t samples, uint64_t period) {
    if (!pd_array_cover(&totals->positions, totals->all->all.count)) return false;
    pd_stack_weight stack = {samples, period, ++totals->whole.number};
    totals->whole.samples += samples;
    totals->whole.period += period;
    bool has_binary = false;
    for (size_t i = 0; i < count; i++) {
        uint32_t position = totals->positions.items[sites[i].function];
        if (!position) position = add_function(totals, sites[i].function);
        if (!position) return false;
        pd_function_total *total = &totals->functions.items[position - 1];
        pd_weights_add(&total->weights, &stack, i == 0);
        total->least_depth = PD_MIN(total->least_depth, (uint32_t)(count - 1 - i));
        if (total->binary != PD_NO_NUMBER) {
            pd_weights_add(&totals->binaries.items[total->binary].weights, &stack, !has_binary);
            has_binary = true;
        }
        if (!sites[i].line || (totals->lines_of && !totals->lines_of[total->function])) continue;
        pd_code_site site = {total->function, sites[i].line};
        if (!pd_line_totals_add(&totals->lines, site, &stack, i == 0)) return false;
    }
    return true;
}

static bool is_heavier_binary(const void *a, const void *b) {
    return pd_is_heavier(&((const pd_binary_total *)a)->weights,
                         &((const pd_binary_total *)b)->weights);
}

bool pd_stack_totals_finish(pd_stack_totals *totals) {
    const pd_line_total *lines = totals->lines.items;
    for (uint32_t i = 0; i < totals->lines.count; i++) {
        if (lines[i].whole == i) continue;
        uint32_t position = totals->positions.items[lines[i].site.function];
        uint32_t *hottest = &totals->functions.items[position - 1].hottest_line;
        if (!*hottest || pd_is_heavier(&lines[i].weights, &lines[*hottest - 1].weights)) {
            *hottest = i + 1;
        }
    }
    return pd_sort(totals->binaries.items, totals->binaries.count, sizeof(pd_binary_total),
                   is_heavier_binary);
}
