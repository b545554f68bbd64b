/* Counts of a field's numbers in bins whose edges are exact, so that a filter finds the same
 * events. Bin n starts at n * width; on the logarithmic scale at 2^(n-1), at 0, or at -2^(-n-1). */
#include "base/document.h"
#include "index/label_counts.h"
#include "index/scan.h"
#include "model/value_text.h"
#include "query/compare.h"

#include <math.h>

typedef struct {
    pd_scan scan;
    pd_column column; /* Each value of each row. */
    size_t count;
    uint32_t most_bins;
    bool logarithmic;
    pd_kind kind; /* A kind that can hold every value: I64, U64 or F64. */
    pd_value width;
    pd_label_counts labels;
    bool has_labels;
} histogram;

static bool is_countable(const pd_scalar *scalar) {
    return pd_kind_is_integer(scalar->kind) ||
           (pd_kind_is_float(scalar->kind) && isfinite(scalar->value.f));
}

static bool note_values(pd_scan *scan, uint32_t id, const pd_event *event, bool is_whole) {
    (void)id;
    histogram *state = (histogram *)scan;
    pd_column *column = &state->column;
    if (!pd_column_read(column, event, is_whole)) return false;
    if (state->has_labels && !pd_count_labels(&state->labels, event, is_whole, &column->inspection))
        return false;
    for (size_t i = 0; i < column->inspection.found.count; i++) {
        const pd_scalar *scalar = &column->inspection.found.items[i];
        if (!is_countable(scalar)) continue;
        if (state->count == column->capacity && !column->inspection.out_of_memory) {
            pd_column_grow(column, PD_MAX(state->count * 2, scan->from->length));
        }
        if (state->count < column->capacity) pd_column_set(column, state->count++, scalar);
    }
    return true;
}

static pd_kind unify(histogram *state) {
    pd_column *column = &state->column;
    bool has_negatives = column->classes_seen & 1U << PD_CLASS_NEGATIVE;
    bool needs_floats = column->classes_seen & 1U << PD_CLASS_FLOAT;
    for (size_t at = 0; has_negatives && at < state->count; at++) {
        needs_floats |= column->classes[at] == PD_CLASS_NATURAL && column->keys[at] > INT64_MAX;
    }
    if (needs_floats) pd_column_to_floats(column);
    return needs_floats ? PD_KIND_F64 : has_negatives ? PD_KIND_I64 : PD_KIND_U64;
}

static pd_value value_of(const histogram *state, uint64_t key) {
    return state->kind == PD_KIND_F64 ? (pd_value){.f = pd_float_of_key(key)}
                                      : (pd_value){.u = key};
}

static int64_t float_octave(double value) {
    if (value >= 0) return value < 1 ? 0 : ilogb(value) + 1;
    if (value >= -1) return -1;
    return -2 - ilogb(nextafter(-value, 0));
}

/* The number of the value's bin, in two's complement. */
static uint64_t bin_of(const histogram *state, uint64_t key) {
    pd_value value = value_of(state, key);
    if (state->kind == PD_KIND_F64) {
        if (state->logarithmic) return (uint64_t)float_octave(value.f);
        int64_t bin = (int64_t)floor(value.f / state->width.f);
        return (uint64_t)(bin - (bin == 0 && value.f < 0)); /* The quotient may underflow. */
    }
    /* Complements turn rounding towards zero into rounding down. */
    uint64_t sign = state->kind == PD_KIND_I64 && value.i < 0 ? UINT64_MAX : 0;
    uint64_t magnitude = value.u ^ sign;
    if (!state->logarithmic) return magnitude / state->width.u ^ sign;
    return (magnitude ? 64 - (uint64_t)__builtin_clzll(magnitude) : 0) ^ sign;
}

/* Chooses the narrowest width that needs no more bins than wanted. It is 1, 2 or 5 times a power of
 * ten for integers, and a power of two for floats. */
static void choose_width(histogram *state, uint64_t least, uint64_t most) {
    if (state->kind == PD_KIND_F64) {
        double largest = fmax(fabs(pd_float_of_key(least)), fabs(pd_float_of_key(most)));
        /* A single value needs no narrow bin, and no bin is narrower than the precision of its
         * edges. */
        int exponent = largest ? ilogb(largest) - (least == most ? 0 : 51) : 0;
        state->width.f = ldexp(1, PD_MAX(exponent, -1074));
    } else {
        state->width.u = 1;
    }
    for (unsigned step = 0; bin_of(state, most) - bin_of(state, least) >= state->most_bins;
         step++) {
        if (state->kind == PD_KIND_F64) {
            if (isinf(state->width.f * 2)) return;
            state->width.f *= 2;
        } else {
            state->width.u = step % 3 == 1 ? state->width.u / 2 * 5 : state->width.u * 2;
        }
    }
}

/* Writes the value as text, which JavaScript turns into a number or a bigint. */
static void describe_value(pd_buffer *doc, const char *key, pd_kind kind, pd_value value) {
    uint8_t text[PD_SCALAR_ROOM];
    uint8_t *end = pd_write_scalar(text, kind, PD_STYLE_PLAIN, &value);
    pd_doc_text(doc, key, (pd_bytes){text, (size_t)(end - text)});
}

static void describe_bins(histogram *state, pd_buffer *doc) {
    const uint64_t *keys = state->column.keys;
    uint64_t flip = state->kind == PD_KIND_I64 ? (uint64_t)1 << 63 : 0;
    uint64_t least = keys[0];
    uint64_t most = keys[0];
    for (size_t at = 1; at < state->count; at++) {
        if ((keys[at] ^ flip) < (least ^ flip)) least = keys[at];
        if ((keys[at] ^ flip) > (most ^ flip)) most = keys[at];
    }
    if (!state->logarithmic) choose_width(state, least, most);
    uint64_t first = bin_of(state, least);
    size_t bin_count = (size_t)(bin_of(state, most) - first) + 1;
    uint32_t *counts = pd_arena_new(&state->column.arena, uint32_t, bin_count);
    if (!counts) {
        doc->failed = true;
        return;
    }
    for (size_t at = 0; at < state->count; at++) counts[bin_of(state, keys[at]) - first]++;
    bool is_unsigned = state->kind == PD_KIND_U64;
    describe_value(doc, "min", state->kind, value_of(state, least));
    describe_value(doc, "max", state->kind, value_of(state, most));
    describe_value(doc, "first", is_unsigned ? PD_KIND_U64 : PD_KIND_I64, (pd_value){.u = first});
    describe_value(doc, "width", state->kind == PD_KIND_F64 ? PD_KIND_F64 : PD_KIND_U64,
                   state->width);
    pd_doc_begin_array(doc, "counts");
    for (size_t bin = 0; bin < bin_count; bin++) pd_doc_number(doc, NULL, counts[bin]);
    pd_doc_end_array(doc);
}

static void finish(pd_scan *scan) {
    histogram *state = (histogram *)scan;
    pd_buffer *doc = &scan->out;
    state->kind = unify(state);
    pd_doc_begin_object(doc, NULL);
    pd_doc_number(doc, "count", (int64_t)state->count);
    pd_doc_bool(doc, "isBigInt", state->kind != PD_KIND_F64 && state->column.has_wide_integers);
    if (state->count) describe_bins(state, doc);
    if (state->has_labels) pd_describe_label_counts(&state->labels, state->most_bins, doc);
    pd_doc_end_object(doc);
    doc->failed |= state->column.inspection.out_of_memory;
}

static void free_histogram(pd_scan *scan) {
    pd_column_free(&((histogram *)scan)->column);
    pd_label_counts_free(&((histogram *)scan)->labels);
}

static const pd_visitor visitor = {note_values, finish, free_histogram};

pd_task *pd_index_histogram(pd_index *index, pd_bytes path, uint32_t most_bins, bool logarithmic) {
    histogram *state = pd_scan_new(sizeof *state, &visitor, NULL, index);
    if (!state) return NULL;
    /* There is always an edge at 0, so values on both sides of it need two bins, however wide. */
    state->most_bins = PD_MAX(most_bins, 2);
    state->logarithmic = logarithmic;
    pd_trace *trace = index->store->trace;
    pd_problem lack = {0};
    state->has_labels =
        pd_column_open(&state->labels.column, trace, path, PD_COLUMN_OF_LABELS, &lack);
    pd_problem *error = &state->scan.task.error;
    if (state->labels.column.arena.failed) pd_fail_out_of_memory(error);
    /* An address has labels, though it has no numbers. */
    pd_column_content content = state->has_labels ? PD_COLUMN_OF_VALUES : PD_COLUMN_OF_NUMBERS;
    if (pd_column_open(&state->column, trace, path, content, error))
        state->scan.wants_named_stacks = pd_path_needs_stack(&state->column.path);
    return &state->scan.task;
}
