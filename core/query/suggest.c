#include "query/suggest.h"

#include <ctype.h>

/* Longer paths are neither suggested nor quoted in full. */
enum { MAX_LENGTH = 96 };

typedef struct {
    pd_bytes wanted;
    size_t best_distance;
    char best[MAX_LENGTH + 1];
    uint8_t path[MAX_LENGTH];
} search;

/* Levenshtein's, where a change of case is free. */
static size_t edit_distance(pd_bytes a, pd_bytes b) {
    uint8_t row[MAX_LENGTH + 1];
    for (size_t j = 0; j <= b.size; j++) row[j] = (uint8_t)j;
    for (size_t i = 0; i < a.size; i++) {
        int diagonal = row[0]++;
        for (size_t j = 0; j < b.size; j++) {
            int replaced = diagonal + (tolower(a.data[i]) != tolower(b.data[j]));
            diagonal = row[j + 1];
            row[j + 1] = (uint8_t)PD_MIN(replaced, PD_MIN(diagonal, row[j]) + 1);
        }
    }
    return row[b.size];
}

/* The first `length` bytes of `state->path` lead to these fields. */
static void consider(search *state, const pd_field *fields, size_t count, size_t length) {
    for (const pd_field *field = fields; count--; field++) {
        size_t end = length + field->name.size;
        if (!field->name.size || end >= MAX_LENGTH) continue;
        memcpy(state->path + length, field->name.data, field->name.size);
        /* A member's bare name is a likely slip too. */
        size_t distance = PD_MIN(edit_distance(state->wanted, (pd_bytes){state->path, end}),
                                 edit_distance(state->wanted, field->name) + 1);
        if (distance < state->best_distance) {
            state->best_distance = distance;
            memcpy(state->best, state->path, end);
            state->best[end] = 0;
        }
        state->path[end] = '.';
        consider(state, field->members, field->member_count, end + 1);
    }
}

bool pd_fail_unknown_field(const pd_trace *trace, const pd_path *path, pd_problem *error) {
    search state = {.wanted = {path->source.data, PD_MIN(path->source.size, MAX_LENGTH)}};
    state.best_distance = state.wanted.size / 2 + 2;
    for (size_t i = 0; i < trace->shapes.count; i++) {
        const pd_shape *shape = trace->shapes.items[i];
        for (pd_source source = 0; source < PD_SOURCE_COUNT; source++) {
            const pd_schema *schema = pd_source_schema(shape, source);
            bool lacks_header = source == PD_IN_ATTRIBUTES && !shape->header;
            if (!schema) continue;
            consider(&state, schema->fields,
                     lacks_header ? PD_ATTRIBUTE_PROVIDER : schema->field_count, 0);
        }
    }
    return pd_fail(error, "bad-query", path->position,
                   "Column %u: no event has a field called %.*s.%s%s%s", path->position + 1,
                   PD_BYTES_ARGS(state.wanted), *state.best ? " Did you mean " : "", state.best,
                   *state.best ? "?" : "");
}

bool pd_fail_misfit(const pd_path *path, const char *what, pd_problem *error) {
    return pd_fail(error, "bad-query", path->position, "Column %u: %.*s is %s.", path->position + 1,
                   PD_BYTES_ARGS(path->source), what);
}
