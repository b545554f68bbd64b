#include "query/suggest.h"

#include "query/nearest.h"

#include <stdio.h>

typedef struct {
    pd_nearest nearest;
    uint8_t path[PD_NEAREST_MAX_LENGTH];
} search;

/* The first `length` bytes of `state->path` lead to these fields. */
static void consider(search *state, const pd_field *fields, size_t count, size_t length) {
    for (const pd_field *field = fields; count--; field++) {
        size_t end = length + field->name.size;
        if (!field->name.size || end >= sizeof state->path) continue;
        memcpy(state->path + length, field->name.data, field->name.size);
        pd_nearest_offer(&state->nearest, (pd_bytes){state->path, end}, field->name);
        state->path[end] = '.';
        consider(state, field->members, field->member_count, end + 1);
    }
}

static void consider_attributes(search *state, const pd_shape *shape) {
    for (const pd_field *field = pd_attributes.fields;
         field < pd_attributes.fields + pd_attributes.field_count; field++) {
        if (pd_attribute_find(shape, field->name, true) < 0) continue;
        bool needs_dollar = pd_attribute_find(shape, field->name, false) < 0;
        state->path[0] = '$';
        consider(state, field, 1, needs_dollar);
    }
}

typedef struct {
    char text[24];
} written_path;

/* Where the user wrote the path, to start a message with. */
static written_path place_of(const pd_path *path) {
    written_path written;
    if (path->list) {
        snprintf(written.text, sizeof written.text, "In %s", path->list);
    } else {
        snprintf(written.text, sizeof written.text, "Column %u", path->position + 1);
    }
    return written;
}

bool pd_fail_unknown_field(const pd_trace *trace, const pd_path *path, pd_problem *error) {
    search state = {pd_nearest_to(path->source)};
    for (size_t i = 0; i < trace->shapes.count; i++) {
        const pd_shape *shape = trace->shapes.items[i];
        for (pd_source source = 0; source < PD_SOURCE_COUNT && !shape->original; source++) {
            const pd_schema *schema = pd_source_schema(shape, source);
            if (source == PD_IN_ATTRIBUTES) {
                consider_attributes(&state, shape);
            } else if (schema) {
                consider(&state, schema->fields, schema->field_count, 0);
            }
        }
    }
    return pd_fail(error, "bad-query", path->position, "%s: no event has a field called %.*s.%s",
                   place_of(path).text, PD_BYTES_ARGS(state.nearest.wanted), state.nearest.advice);
}

bool pd_fail_unknown_selected(const pd_trace *trace, pd_bytes name, pd_problem *error) {
    pd_nearest nearest = pd_nearest_to(name);
    for (size_t i = 0; i < trace->shapes.count; i++) {
        const pd_schema *schema = trace->shapes.items[i]->fields;
        for (uint32_t j = 0; j < schema->field_count; j++) {
            pd_bytes field = schema->fields[j].name;
            pd_nearest_offer(&nearest, field, field);
        }
    }
    return pd_fail(error, "bad-query", PD_NO_OFFSET,
                   "No event has a field called %.*s.%s select takes whole fields, and the "
                   "event's own members after a $, such as $callchain.",
                   PD_BYTES_ARGS(nearest.wanted), nearest.advice);
}

void pd_warn_unknown_name(const pd_trace *trace, pd_bytes glob, pd_warnings *warnings) {
    pd_nearest nearest = pd_nearest_to(glob);
    for (size_t i = 0; i < trace->shapes.count; i++) {
        pd_bytes name = trace->shapes.items[i]->name;
        /* As `cycles` is a part of cpu_core/cycles/P. */
        for (size_t start = 0, end = 0; name.size < PD_NEAREST_MAX_LENGTH && end <= name.size;
             end++) {
            if (end < name.size && name.data[end] != ':' && name.data[end] != '/') continue;
            if (end > start)
                pd_nearest_offer(&nearest, name, (pd_bytes){name.data + start, end - start});
            start = end + 1;
        }
    }
    pd_warn(warnings, "unknown-name", 1, PD_NO_OFFSET,
            "No event of the recording is called %.*s.%s", PD_BYTES_ARGS(nearest.wanted),
            nearest.advice);
}

bool pd_fail_wrong_type(const pd_path *path, const char *what, pd_problem *error) {
    return pd_fail(error, "bad-query", path->position, "%s: %.*s is %s.", place_of(path).text,
                   PD_BYTES_ARGS(path->source), what);
}
