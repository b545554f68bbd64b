#include "index/column.h"

#include "query/compare.h"
#include "query/suggest.h"

#include <math.h>

#define SIGN_BIT ((uint64_t)1 << 63)

bool pd_column_open(pd_column *column, pd_trace *trace, pd_bytes path, pd_column_content content,
                    pd_problem *error) {
    column->inspection.trace = trace;
    if (!pd_path_parse(&column->path, path, &column->arena, error)) return false;
    column->bound_paths = pd_arena_new(&column->arena, pd_bound_path, trace->shapes.count);
    if (!column->bound_paths) return pd_fail_out_of_memory(error);
    const char *wrong_type = NULL;
    bool fits = trace->shapes.count == 0;
    for (size_t i = 0; i < trace->shapes.count; i++) {
        const pd_shape *shape = trace->shapes.items[i];
        bool wants_labels = content == PD_COLUMN_OF_LABELS;
        pd_bound_path bound = wants_labels
                                  ? pd_bind_labelled(&column->path, trace, shape, &column->arena)
                                  : pd_bind_path(&column->path, shape, &column->arena);
        if (!bound.schema) continue;
        if (bound.kind == PD_KIND_STRUCT) {
            wrong_type = "a struct; name one of its members after a dot";
        } else if (content == PD_COLUMN_OF_NUMBERS && pd_kind_has_bytes(bound.kind)) {
            wrong_type = "not a number";
        } else if (wants_labels && (!bound.label || bound.kind != PD_KIND_TEXT)) {
            wrong_type = "a field with no labels";
        } else {
            column->bound_paths[i] = bound;
            fits = true;
        }
    }
    if (column->arena.failed) return pd_fail_out_of_memory(error);
    if (fits) return true;
    return wrong_type ? pd_fail_wrong_type(&column->path, wrong_type, error)
                      : pd_fail_unknown_field(trace, &column->path, error);
}

void pd_column_free(pd_column *column) {
    pd_arena_free(&column->arena);
    pd_inspection_free(&column->inspection);
    pd_names_free(&column->texts);
    free(column->keys);
    free(column->classes);
}

bool pd_column_read(pd_column *column, const pd_event *event, bool is_whole) {
    const pd_bound_path *bound = &column->bound_paths[event->shape->index];
    if (!is_whole && pd_bound_path_needs_record(bound)) return false;
    pd_inspect(&column->inspection, event);
    pd_bound_path_read(bound, &column->inspection);
    return true;
}

void pd_column_grow(pd_column *column, size_t capacity) {
    bool fits = capacity < SIZE_MAX / sizeof *column->keys;
    uint64_t *keys = fits ? realloc(column->keys, (capacity + 1) * sizeof *keys) : NULL;
    if (keys) column->keys = keys;
    uint8_t *classes = keys ? realloc(column->classes, capacity + 1) : NULL;
    if (!classes) {
        column->inspection.out_of_memory = true;
        return;
    }
    memset(classes + column->capacity, PD_CLASS_MISSING, capacity - column->capacity);
    column->classes = classes;
    column->capacity = capacity;
}

static uint64_t key_of_float(double value) {
    uint64_t bits = 0;
    if (value != 0) memcpy(&bits, &value, sizeof bits);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

double pd_float_of_key(uint64_t key) {
    uint64_t bits = key & SIGN_BIT ? key & ~SIGN_BIT : ~key;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void pd_column_set(pd_column *column, size_t at, const pd_scalar *scalar) {
    pd_key_class key_class = PD_CLASS_MISSING;
    uint64_t key = scalar->value.u;
    if (pd_kind_is_integer(scalar->kind)) {
        key_class = pd_scalar_is_negative(scalar) ? PD_CLASS_NEGATIVE : PD_CLASS_NATURAL;
        column->has_wide_integers |= scalar->kind >= PD_KIND_I64;
    } else if (pd_kind_is_float(scalar->kind) && !isnan(scalar->value.f)) {
        key_class = PD_CLASS_FLOAT;
        key = key_of_float(scalar->value.f);
    } else if (pd_kind_has_bytes(scalar->kind)) {
        const pd_name *text = pd_names_intern(&column->texts, scalar->value.bytes);
        column->inspection.out_of_memory |= !text;
        key_class = text ? PD_CLASS_TEXT : PD_CLASS_MISSING;
        key = text ? text->index : 0;
    }
    column->keys[at] = key;
    column->classes[at] = (uint8_t)key_class;
    column->classes_seen |= 1U << key_class;
}

void pd_column_to_floats(pd_column *column) {
    for (size_t at = 0; at < column->capacity; at++) {
        uint8_t key_class = column->classes[at];
        if (key_class != PD_CLASS_NEGATIVE && key_class != PD_CLASS_NATURAL) continue;
        uint64_t key = column->keys[at];
        column->keys[at] =
            key_of_float(key_class == PD_CLASS_NEGATIVE ? (double)(int64_t)key : (double)key);
        column->classes[at] = PD_CLASS_FLOAT;
    }
}

void pd_column_rank_texts(pd_column *column) {
    size_t count = column->texts.all.count;
    if (count == 0) return;
    uint32_t *ranks = pd_arena_new(&column->arena, uint32_t, count);
    const pd_name **texts = column->texts.all.items;
    if (!ranks || !pd_sort_names(texts, count)) {
        column->inspection.out_of_memory = true;
        return;
    }
    for (size_t rank = 0; rank < count; rank++) ranks[texts[rank]->index] = (uint32_t)rank;
    for (size_t at = 0; at < column->capacity; at++) {
        if (column->classes[at] == PD_CLASS_TEXT) column->keys[at] = ranks[column->keys[at]];
    }
}
