#include "output/host/selection.h"

#include "base/cursor.h"
#include "query/suggest.h"

static bool names_detail(pd_bytes name) {
    return name.size && name.data[0] == '$';
}

bool pd_is_selected(const pd_selection *selection, const pd_field *field, bool is_detail) {
    for (pd_cursor rest = pd_cursor_over(selection->names, false); rest.left;) {
        pd_bytes name = pd_take_string(&rest);
        if (names_detail(name) != is_detail) continue;
        if (pd_bytes_equal(field->name, (pd_bytes){name.data + is_detail, name.size - is_detail}))
            return true;
    }
    return !selection->is_given;
}

typedef struct {
    pd_schema schema;
    const pd_schema *whole;
    const uint32_t *positions; /* Of its fields among the whole schema's. */
} narrowed_schema;

static const char *decode_narrowed(const pd_schema *schema, const pd_event *event,
                                   pd_values *values) {
    const narrowed_schema *narrowed = (const narrowed_schema *)schema;
    const pd_schema *whole = narrowed->whole;
    size_t count = values->tape.count;
    const char *fault = whole->decode(whole, event, values);
    if (fault) return fault;
    const pd_field *field = whole->fields;
    const pd_value *from = schema->field_count ? values->tape.items + count : NULL;
    for (uint32_t i = 0; i < schema->field_count; i++) {
        while (field < whole->fields + narrowed->positions[i]) from = pd_field_skip(field++, from);
        for (const pd_value *end = pd_field_skip(field++, from); from < end;)
            values->tape.items[count++] = *from++;
    }
    values->tape.count = count;
    return NULL;
}

const pd_schema *pd_narrow_schema(const pd_selection *selection, const pd_schema *schema,
                                  bool of_details, pd_arena *arena) {
    if (!selection->is_given || !schema->field_count) return schema;
    narrowed_schema *narrowed = pd_arena_new(arena, narrowed_schema, 1);
    pd_field *fields = pd_arena_new(arena, pd_field, schema->field_count);
    uint32_t *positions = pd_arena_new(arena, uint32_t, schema->field_count);
    if (!narrowed || !fields || !positions) return NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < schema->field_count; i++) {
        if (!pd_is_selected(selection, &schema->fields[i], of_details)) continue;
        positions[count] = i;
        fields[count++] = schema->fields[i];
    }
    *narrowed = (narrowed_schema){
        {.fields = fields, .field_count = count, .decode = decode_narrowed}, schema, positions};
    return count == schema->field_count ? schema : &narrowed->schema;
}

static bool is_in_some_shape(const pd_trace *trace, pd_bytes name) {
    for (size_t i = 0; i < trace->shapes.count; i++) {
        if (pd_schema_find(trace->shapes.items[i]->fields, name) >= 0) return true;
    }
    return !trace->shapes.count;
}

/* A name that `may_come` accepts is not checked. */
static bool check_names(const pd_selection *selection, const pd_trace *trace,
                        bool (*may_come)(pd_bytes), pd_problem *error) {
    for (pd_cursor rest = pd_cursor_over(selection->names, false); rest.left;) {
        pd_bytes name = pd_take_string(&rest);
        if (names_detail(name) || (may_come && may_come(name))) continue;
        if (!is_in_some_shape(trace, name)) return pd_fail_unknown_selected(trace, name, error);
    }
    return true;
}

bool pd_selection_check(const pd_selection *selection, const pd_trace *trace, pd_problem *error) {
    return check_names(selection, trace, NULL, error);
}

pd_task *pd_selecting_job_new(pd_trace *trace, const pd_query *query, const pd_selection *selection,
                              pd_sink *sink) {
    pd_task *task = pd_job_new(trace, query, sink);
    if (!task || !selection || task->error.code) return task;
    for (size_t i = 0; i < trace->types.count; i++) {
        if (!trace->types.items[i]->shape) return task;
    }
    check_names(selection, trace, sink->wants_records ? trace->format->is_record_field : NULL,
                &task->error);
    return task;
}
