#include "output/host/shape_plans.h"

#include "base/document.h"
#include "tracefs/decode.h"

bool pd_shape_plans_select(pd_shape_plans *plans, const pd_selection *selection, pd_sink *sink) {
    if (!selection) return true;
    plans->selection = *selection;
    plans->selection.names = pd_arena_copy(&plans->arena, selection->names);
    sink->ignores_payload = pd_selects_no_payload(selection);
    return !plans->arena.failed;
}

void pd_shape_plans_free(pd_shape_plans *plans) {
    pd_arena_free(&plans->arena);
    pd_array_free(&plans->by_shape);
}

static bool is_sample(const pd_shape *shape) {
    return shape->type && strcmp(shape->kind, "sample") == 0;
}

static pd_record_places record_places_of(const pd_trace *trace, const pd_shape *shape) {
    pd_record_places places = {0};
    if (is_sample(shape) && trace->format->find_places)
        trace->format->find_places(shape->type, &places);
    return places;
}

static void describe_record_places(pd_record_places places, pd_buffer *doc) {
    pd_doc_begin_object(doc, "recordPlaces");
    pd_doc_number(doc, "time", places.time);
    pd_doc_number(doc, "id", places.id);
    pd_doc_number(doc, "ip", places.ip);
    pd_doc_number(doc, "period", places.period);
    pd_doc_number(doc, "pid", places.pid);
    pd_doc_number(doc, "tid", places.tid);
    pd_doc_number(doc, "cpu", places.cpu);
    pd_doc_number(doc, "rawSize", places.raw_size);
    pd_doc_number(doc, "raw", places.raw);
    if (!places.period) pd_doc_bigint(doc, "fixedPeriod", places.fixed_period);
    pd_doc_end_object(doc);
}

void pd_describe_places(const pd_trace *trace, const pd_shape *shape, pd_buffer *doc) {
    pd_record_places record = record_places_of(trace, shape);
    if (record.raw) describe_record_places(record, doc);
    pd_arena arena = {0};
    pd_split_schema split;
    if (pd_tracefs_split(shape->fields, &arena, &split)) {
        pd_doc_begin_array(doc, "places");
        for (uint32_t i = 0; i < shape->fields->field_count; i++) {
            pd_doc_begin_object(doc, NULL);
            pd_doc_number(doc, "offset", split.places[i].offset);
            pd_doc_number(doc, "size", split.places[i].size);
            pd_doc_number(doc, "stride", split.places[i].stride);
            pd_doc_number(doc, "count", split.places[i].count);
            pd_doc_bool(doc, "isSigned", split.places[i].is_signed);
            pd_doc_end_object(doc);
        }
        pd_doc_end_array(doc);
    }
    doc->failed |= arena.failed;
    pd_arena_free(&arena);
}

static bool plan_schema(pd_shape_plans *plans, pd_schema_plan *plan, const pd_schema *schema) {
    plan->schema = schema;
    return schema && pd_tape_plan_init(&plan->tape, schema, &plans->arena);
}

/* Gives the schema of the selected fields that have to be decoded. */
static const pd_schema *place_fields(pd_shape_plans *plans, pd_shape_plan *plan,
                                     const pd_schema *whole) {
    pd_split_schema split;
    if (!pd_tracefs_split(whole, &plans->arena, &split)) return plan->fields;
    pd_field_place *places = pd_arena_new(&plans->arena, pd_field_place, whole->field_count);
    if (!places) return NULL;
    bool has_places = false;
    for (uint32_t i = 0, count = 0; i < whole->field_count; i++) {
        if (!pd_is_selected(&plans->selection, &whole->fields[i], false)) continue;
        places[count++] = split.places[i];
        has_places |= split.places[i].size != 0;
    }
    if (has_places && !plans->reads_places) return plan->fields;
    plan->places = has_places ? places : NULL;
    if (!split.rest->field_count) plan->plain_size = split.fixed_size;
    return pd_narrow_schema(&plans->selection, split.rest, false, &plans->arena);
}

static bool plan_fields(pd_shape_plans *plans, pd_shape_plan *plan, const pd_event *event) {
    const pd_selection *selection = &plans->selection;
    const pd_schema *whole = pd_selects_no_payload(selection) ? &pd_no_fields : plan->shape->fields;
    plan->plain_size = whole == &pd_no_fields ? 0 : SIZE_MAX;
    plan->fields = pd_narrow_schema(selection, whole, false, &plans->arena);
    return plan->fields &&
           plan_schema(plans, &plan->decoded,
                       pd_event_swapped(event) ? plan->fields : place_fields(plans, plan, whole));
}

static bool plan_details(pd_shape_plans *plans, pd_shape_plan *plan) {
    const pd_schema *details = is_sample(plan->shape) ? plan->shape->type->details : NULL;
    if (!details) return true;
    details = pd_narrow_schema(&plans->selection, details, true, &plans->arena);
    if (details && plans->selection.is_given && !details->field_count) return true;
    plan->plain_size = SIZE_MAX;
    return plan_schema(plans, &plan->details, details);
}

pd_shape_plan *pd_add_shape_plan(pd_shape_plans *plans, const pd_trace *trace,
                                 const pd_event *event) {
    const pd_shape *shape = event->shape;
    pd_shape_plan *plan = pd_arena_new(&plans->arena, pd_shape_plan, 1);
    if (!plan || !pd_array_cover(&plans->by_shape, shape->index)) return NULL;
    plan->shape = shape;
    if (!(plans->selection.left_out & PD_HAS_RAW)) plan->record = record_places_of(trace, shape);
    if (!plan_fields(plans, plan, event) || !plan_details(plans, plan) || plans->arena.failed)
        return NULL;
    plans->has_new_shapes = true;
    return plans->by_shape.items[shape->index] = plan;
}

void pd_end_groups(pd_shape_plans *plans) {
    for (pd_shape_plan *plan = plans->groups; plan; plan = plan->next_group) {
        *plan->last_link = PD_END_OF_GROUP;
        plan->last_link = NULL;
    }
}
