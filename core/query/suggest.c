#include "query/suggest.h"

#include <ctype.h>
#include <stdio.h>

/* Longer paths are neither suggested nor quoted in full. */
enum { MAX_LENGTH = 96 };

typedef struct {
    pd_bytes wanted;
    size_t best_distance;
    char advice[MAX_LENGTH + 16]; /* Empty until a name is near enough. */
    uint8_t path[MAX_LENGTH];
} search;

/* Levenshtein distance, in which a change of case costs nothing. */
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

static search search_for(pd_bytes wanted) {
    wanted.size = PD_MIN(wanted.size, MAX_LENGTH);
    return (search){.wanted = wanted, .best_distance = wanted.size / 2 + 2};
}

/* `name` is shorter than MAX_LENGTH. Users often type only one `part` of it, so that is compared
 * too. */
static void offer(search *state, pd_bytes name, pd_bytes part) {
    size_t distance =
        PD_MIN(edit_distance(state->wanted, name), edit_distance(state->wanted, part) + 1);
    if (distance >= state->best_distance) return;
    state->best_distance = distance;
    (void)snprintf(state->advice, sizeof state->advice, " Did you mean %.*s?", PD_BYTES_ARGS(name));
}

/* The first `length` bytes of `state->path` lead to these fields. */
static void consider(search *state, const pd_field *fields, size_t count, size_t length) {
    for (const pd_field *field = fields; count--; field++) {
        size_t end = length + field->name.size;
        if (!field->name.size || end >= MAX_LENGTH) continue;
        memcpy(state->path + length, field->name.data, field->name.size);
        offer(state, (pd_bytes){state->path, end}, field->name);
        state->path[end] = '.';
        consider(state, field->members, field->member_count, end + 1);
    }
}

bool pd_fail_unknown_field(const pd_trace *trace, const pd_path *path, pd_problem *error) {
    search state = search_for(path->source);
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
                   "Column %u: no event has a field called %.*s.%s", path->position + 1,
                   PD_BYTES_ARGS(state.wanted), state.advice);
}

bool pd_fail_unknown_selected(const pd_trace *trace, pd_bytes name, pd_problem *error) {
    search state = search_for(name);
    for (size_t i = 0; i < trace->shapes.count; i++) {
        const pd_schema *schema = trace->shapes.items[i]->fields;
        for (uint32_t j = 0; j < schema->field_count; j++) {
            pd_bytes field = schema->fields[j].name;
            if (field.size < MAX_LENGTH) offer(&state, field, field);
        }
    }
    return pd_fail(error, "bad-query", PD_NO_OFFSET,
                   "No event has a field called %.*s.%s select takes whole fields, and the "
                   "event's own members after a $, such as $callchain.",
                   PD_BYTES_ARGS(state.wanted), state.advice);
}

void pd_warn_unknown_name(const pd_trace *trace, pd_bytes glob, pd_warnings *warnings) {
    search state = search_for(glob);
    for (size_t i = 0; i < trace->shapes.count; i++) {
        pd_bytes name = trace->shapes.items[i]->name;
        /* As `cycles` is a part of cpu_core/cycles/P. */
        for (size_t start = 0, end = 0; name.size < MAX_LENGTH && end <= name.size; end++) {
            if (end < name.size && name.data[end] != ':' && name.data[end] != '/') continue;
            if (end > start) offer(&state, name, (pd_bytes){name.data + start, end - start});
            start = end + 1;
        }
    }
    pd_warn(warnings, "unknown-name", 1, PD_NO_OFFSET,
            "No event of the recording is called %.*s.%s", PD_BYTES_ARGS(state.wanted),
            state.advice);
}

bool pd_fail_wrong_type(const pd_path *path, const char *what, pd_problem *error) {
    return pd_fail(error, "bad-query", path->position, "Column %u: %.*s is %s.", path->position + 1,
                   PD_BYTES_ARGS(path->source), what);
}
