#include "analysis/pass/subscriptions.h"

/* One tracker's role for one shape. */
typedef struct pd_subscription {
    pd_tracker *tracker;
    const pd_role *role;
    int positions[PD_MAX_ROLE_FIELDS]; /* Where the role's fields are; -1 for an absent one. */
    bool is_flat; /* Each of those positions is also the place of the value on the tape. */
    struct pd_subscription *next;
} pd_subscription;

bool pd_is_named(pd_bytes name, const char *pattern, pd_bytes *stem) {
    pd_bytes before = {(const uint8_t *)pattern, strcspn(pattern, "*")};
    if (!pd_bytes_start_with(name, before)) return false;
    bool has_star = pattern[before.size];
    pd_bytes after = pd_bytes_of(pattern + before.size + has_star);
    for (size_t at = before.size; at <= (has_star ? name.size : before.size); at++) {
        if (!pd_bytes_start_with((pd_bytes){name.data + at, name.size - at}, after)) continue;
        /* perf keeps an event's modifiers in its name: "sched:sched_switch:k". */
        size_t end = at + after.size;
        if (end < name.size && name.data[end] != ':' && name.data[end] != '/') continue;
        if (stem) *stem = (pd_bytes){name.data + before.size, at - before.size};
        return true;
    }
    return false;
}

bool pd_has_event_type(const pd_trace *trace, const char *pattern, const pd_bytes *stem) {
    for (size_t i = 0; i < trace->types.count; i++) {
        pd_bytes found;
        if (!pd_is_named(trace->types.items[i]->name, pattern, &found)) continue;
        if (!stem || pd_bytes_equal(found, *stem)) return true;
    }
    return false;
}

static int find_field(const pd_schema *schema, const char *name, bool is_text) {
    int position = pd_schema_find(schema, pd_bytes_of(name));
    if (position < 0 || schema->fields[position].is_array) return -1;
    pd_kind kind = schema->fields[position].kind;
    bool fits = is_text ? kind == PD_KIND_TEXT : kind >= PD_KIND_I32 && kind <= PD_KIND_U64;
    return fits ? position : -1;
}

/* False when the schema lacks a field that the role requires. */
static bool find_fields(pd_subscription *subscription, const pd_schema *schema) {
    const pd_role *role = subscription->role;
    int last = 0;
    for (size_t i = 0; i < PD_MAX_ROLE_FIELDS && role->fields[i]; i++) {
        const char *name = role->fields[i];
        bool is_optional = name[0] == '$' || name[0] == '?';
        subscription->positions[i] = find_field(schema, name + is_optional, name[0] == '$');
        if (subscription->positions[i] < 0 && !is_optional) return false;
        last = PD_MAX(last, subscription->positions[i]);
    }
    subscription->is_flat = true;
    for (int i = 0; i < last; i++) {
        const pd_field *field = &schema->fields[i];
        subscription->is_flat &= !field->is_array && field->kind < PD_KIND_STRUCT;
    }
    return true;
}

bool pd_subscribe(pd_tracker *tracker, pd_seen_shape *shape, const pd_role *role) {
    pd_subscription wanted = {.tracker = tracker, .role = role};
    if (!find_fields(&wanted, shape->shape->fields)) return false;
    pd_subscription **last = &shape->subscriptions;
    while (*last) last = &(*last)->next;
    *last = pd_arena_new(&tracker->pass->arena, pd_subscription, 1);
    if (!*last) return false;
    **last = wanted;
    shape->needs_fields |= role->fields[0] || role->checks_fields;
    if (role->wants_interrupt && shape->shape->common) {
        shape->flags_position = find_field(shape->shape->common, "common_flags", false);
    }
    return true;
}

void pd_subscribe_by_name(pd_tracker *tracker, pd_seen_shape *shape, const pd_role *roles,
                          size_t count) {
    /* An event that marks spans is an application's own, even if it has the name of a kernel's. */
    if (shape->shape->span_edge) return;
    bool is_record = strcmp(shape->shape->kind, "sample") != 0;
    pd_bytes name = is_record ? pd_bytes_of(shape->shape->kind) : shape->shape->name;
    for (const pd_role *role = roles; role < roles + count; role++) {
        if (role->is_record != is_record || !pd_is_named(name, role->name, NULL)) continue;
        if (pd_subscribe(tracker, shape, role)) return;
    }
}

pd_seen_shape *pd_add_seen_shape(pd_pass *pass, const pd_shape *shape) {
    if (!pd_array_cover(&pass->shapes, shape->index)) {
        pass->out_of_memory = true;
        return NULL;
    }
    pd_seen_shape *seen = &pass->shapes.items[shape->index];
    *seen = (pd_seen_shape){.shape = shape, .flags_position = -1};
    for (size_t i = 0; i < PD_MAX_TRACKERS && pass->trackers[i]; i++) {
        pd_tracker *tracker = pass->trackers[i];
        if (tracker->type->subscribe) tracker->type->subscribe(tracker, seen);
    }
    return seen;
}

/* Reads the kernel's TRACE_FLAG_ bits. Each kind can interrupt the ones after it. */
static pd_interrupt interrupt_in(uint64_t common_flags) {
    enum { HARDIRQ = 0x08, SOFTIRQ = 0x10, NMI = 0x40 };
    if (common_flags & NMI) return PD_NMI;
    if (common_flags & HARDIRQ) return PD_HARD_IRQ;
    return common_flags & SOFTIRQ ? PD_SOFT_IRQ : PD_NO_INTERRUPT;
}

static void pick_fields(const pd_subscription *subscription, const pd_value *tape, pd_mark *mark) {
    for (size_t i = 0; i < PD_MAX_ROLE_FIELDS && subscription->role->fields[i]; i++) {
        int position = subscription->positions[i];
        if (position < 0) {
            mark->fields[i] = NULL;
        } else if (subscription->is_flat) {
            mark->fields[i] = &tape[position];
        } else {
            mark->fields[i] = pd_schema_value(mark->event->shape->fields, position, tape);
        }
    }
}

void pd_deliver_marks(pd_pass *pass, const pd_seen_shape *shape, const pd_event *event,
                      pd_seen_thread *thread) {
    pd_mark mark = {.event = event,
                    .thread = pd_one_thread(thread),
                    .match = pd_match_event(&pass->filter, event)};
    const pd_value *tape = NULL;
    if (shape->flags_position >= 0) {
        const pd_schema *common = event->shape->common;
        tape = pd_job_decode(pass->job, common, event, NULL);
        if (!tape) return;
        mark.interrupt =
            (uint8_t)interrupt_in(pd_schema_value(common, shape->flags_position, tape)->u);
    }
    if (shape->needs_fields) {
        tape = pd_job_decode(pass->job, event->shape->fields, event, NULL);
        if (!tape) return;
    }
    for (const pd_subscription *each = shape->subscriptions; each; each = each->next) {
        if (each->role->needs_time && !pd_event_has_true_time(event)) continue;
        pick_fields(each, tape, &mark);
        mark.role = each->role;
        mark.variant = each->role->variant;
        each->role->handle(each->tracker, &mark);
    }
}
