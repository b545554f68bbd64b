#include "analysis/trackers/spans/pairs.h"

#include "model/value_text.h"

/* One end of a pair, planned for one shape. */
typedef struct {
    pd_role role;
    const pd_pair *pair;
    uint64_t seed; /* Keeps its keys apart from those of other pairs. */
    bool is_by_thread;
    bool is_by_cpu;
    size_t key_count;
    pd_bound_path *keys;
    /* The rest is for a start. */
    pd_bound_path by; /* It has no schema if every span is just called `title`. */
    pd_bytes title;
} pair_role;

static bool is_bytes(uint8_t kind) {
    return kind >= PD_KIND_TEXT && kind <= PD_KIND_IP;
}

static bool add_to_key(pd_inspection *inspection, const pd_bound_path *path, uint64_t *key) {
    if (PD_LIKELY(path->is_plain && path->kind < PD_KIND_TEXT)) {
        const pd_value *tape = pd_bound_path_tape(path, inspection);
        if (tape) *key = pd_span_key(*key, tape[path->steps->position].u);
        return tape;
    }
    if (!pd_bound_path_read(path, inspection)) return false;
    for (size_t i = 0; i < inspection->found.count; i++) {
        const pd_scalar *found = &inspection->found.items[i];
        uint64_t word = found->kind == PD_KIND_NULL ? 0 : found->value.u;
        *key = pd_span_key(*key, is_bytes(found->kind) ? pd_bytes_hash(found->value.bytes) : word);
    }
    return true;
}

/* False if the event lacks a part of its key, as when an array is too short. */
static bool read_key(pd_spans *spans, const pd_mark *mark, uint64_t *key) {
    const pair_role *self = (const pair_role *)mark->role;
    pd_inspect(&spans->inspection, mark->event);
    *key = self->seed;
    if (self->is_by_thread) *key = pd_span_key(*key, pd_thread_word(mark));
    if (self->is_by_cpu && pd_event_cpu(mark->event) == PD_NO_CPU) return false;
    if (self->is_by_cpu) *key = pd_span_key(*key, (uint64_t)pd_event_cpu(mark->event));
    size_t count = 0;
    while (count < self->key_count && add_to_key(&spans->inspection, &self->keys[count], key)) {
        count++;
    }
    return pd_allocated(&spans->tracker, !spans->inspection.out_of_memory) &&
           count == self->key_count;
}

static pd_bytes name_in(pd_spans *spans, const pair_role *self, bool *continues) {
    pd_inspection *inspection = &spans->inspection;
    if (!pd_bound_path_read(&self->by, inspection) || !inspection->found.count) return self->title;
    const pd_scalar *found = inspection->found.items;
    if (self->pair->name_of) return pd_bytes_of(self->pair->name_of(found->value.u, continues));
    if (!spans->chosen && found->kind == PD_KIND_TEXT) return found->value.bytes;
    pd_buffer *text = &spans->text;
    text->size = 0;
    if (spans->chosen) {
        pd_buffer_add_bytes(text, self->title);
        pd_buffer_add_text(text, ": ");
    }
    const pd_bound_step *last = &self->by.steps[self->by.step_count - 1];
    pd_field field = {.kind = found->kind, .style = last->siblings[last->position].style};
    pd_element_text(&field, &found->value, text);
    pd_allocated(&spans->tracker, !text->failed);
    return pd_buffer_bytes(text);
}

static void on_start(pd_tracker *tracker, const pd_mark *mark) {
    pd_spans *spans = (pd_spans *)tracker;
    const pair_role *self = (const pair_role *)mark->role;
    uint64_t key = 0;
    if (!read_key(spans, mark, &key)) return;
    bool continues = false;
    pd_span_name *name =
        pd_name_span_or_pool(spans, self->pair->category, name_in(spans, self, &continues));
    if (!name) return;
    bool has_owner = self->is_by_thread || self->is_by_cpu;
    if (!has_owner && !name->activity.track) pd_put_on_track(spans, name, self->title);
    name->activity.nests = !spans->chosen;

    /* A second start with the key of an open span shows that the first one's end was not recorded,
     * unless the two can nest. A caller's pair can on a thread or CPU. So can two kinds of lock,
     * since a sleeping lock may begin with a spinlock, which then has its address. */
    pd_open_span *open = pd_find_span(spans, key);
    if (open && continues && open->name == name) return;
    if (open && !(spans->chosen ? has_owner : self->pair->name_of && open->name != name)) {
        pd_abandon_span(spans, open);
    }
    pd_mark start = *mark;
    /* The thread that an interrupt finds on the CPU has no part in it. */
    if (self->is_by_cpu && !spans->chosen) start.thread = NULL;
    pd_begin_span(spans, &start, name, key,
                  self->is_by_thread ? !pd_has_own_thread(mark) : self->is_by_cpu);
}

static void on_end(pd_tracker *tracker, const pd_mark *mark) {
    pd_spans *spans = (pd_spans *)tracker;
    uint64_t key = 0;
    if (!read_key(spans, mark, &key)) return;
    pd_open_span *span = pd_find_span(spans, key);
    pd_mark end = *mark;
    if (((const pair_role *)mark->role)->is_by_cpu && !spans->chosen) end.thread = NULL;
    pd_end_span(spans, &end, span);
}

/* Takes the text up to the separator, and the separator. */
static pd_bytes take_until(pd_bytes *rest, char separator) {
    const uint8_t *found = memchr(rest->data, separator, rest->size);
    pd_bytes taken = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    size_t size = taken.size + (found != NULL);
    *rest = (pd_bytes){rest->data + size, rest->size - size};
    return taken;
}

/* A name with no `$` means the event's own pid, cpu or the like only where no field has that name.
 * It must not mean that for one end of a pair, and a field for the other. */
static bool is_ambiguous(const pd_trace *trace, const pd_pair *pair, const pd_path *path,
                         const pd_bound_path *bound) {
    if (bound->source != PD_IN_ATTRIBUTES || path->is_attribute) return false;
    for (size_t i = 0; i < trace->shapes.count; i++) {
        const pd_shape *shape = trace->shapes.items[i];
        bool is_an_end = pd_is_named(shape->name, pair->start, NULL) ||
                         pd_is_named(shape->name, pair->end, NULL);
        if (is_an_end && pd_schema_find(shape->fields, path->steps->name) >= 0) return true;
    }
    return false;
}

static void refuse_field(const pd_shape *shape, pd_bytes field, pd_problem *error) {
    pd_buffer names = {0};
    for (uint32_t i = 0; i < shape->fields->field_count; i++) {
        pd_buffer_add_bytes(&names, shape->fields->fields[i].name);
        pd_buffer_add_text(&names, ", ");
    }
    pd_buffer_add_text(&names, "$tid, $pid or $cpu");
    pd_fail(error, "bad-argument", PD_NO_OFFSET, "A pair cannot use %.*s of %.*s. It can use %.*s.",
            PD_BYTES_ARGS(field), PD_BYTES_ARGS(shape->name),
            PD_BYTES_ARGS(pd_buffer_bytes(&names)));
    pd_buffer_free(&names);
}

/* A field that is missing is an error only in a caller's pair. */
static bool bind_field(pd_spans *spans, pair_role *self, const pd_shape *shape, pd_bytes field,
                       pd_bound_path *bound) {
    pd_pass *pass = spans->tracker.pass;
    pd_problem *error = &pass->job->task.error;
    pd_path *path = pd_arena_new(&pass->arena, pd_path, 1);
    if (!path || !pd_path_parse(path, field, &pass->arena, error)) return false;
    bool is_labelled = bound == &self->by && !self->pair->name_of;
    *bound = is_labelled ? pd_bind_labelled(path, pass->trace, shape, &pass->arena)
                         : pd_bind_path(path, shape, &pass->arena);
    bool is_usable = bound->schema && bound->kind != PD_KIND_STRUCT && !pd_path_needs_stack(path) &&
                     !is_ambiguous(pass->trace, self->pair, path, bound);
    if (!is_usable && spans->chosen && !pass->arena.failed) refuse_field(shape, field, error);
    return is_usable;
}

static bool plan_keys(pd_spans *spans, pair_role *self, const pd_shape *shape, bool is_end) {
    pd_bytes rest = pd_bytes_of(self->pair->on);
    self->keys = pd_arena_new(&spans->tracker.pass->arena, pd_bound_path, rest.size / 2 + 1);
    if (!self->keys) return false;
    while (rest.size) {
        pd_bytes of_end = take_until(&rest, ',');
        pd_bytes field = take_until(&of_end, '=');
        pd_bound_path *key = &self->keys[self->key_count];
        if (!bind_field(spans, self, shape, is_end && of_end.size ? of_end : field, key))
            return false;
        pd_attribute owner = of_end.size ? PD_ATTRIBUTE_COUNT : pd_bound_path_attribute(key);
        self->is_by_thread |= owner == PD_ATTRIBUTE_TID;
        self->is_by_cpu |= owner == PD_ATTRIBUTE_CPU;
        self->key_count += owner != PD_ATTRIBUTE_TID && owner != PD_ATTRIBUTE_CPU;
    }
    return true;
}

static pd_bytes title_of(pd_spans *spans, const pd_pair *pair, const pd_shape *start,
                         pd_bytes stem) {
    if (!spans->chosen) return stem.size ? stem : pd_bytes_of(pair->category);
    pd_bytes after = pd_bytes_of(pair->end);
    pd_bytes before = take_until(&after, '*');
    if (strchr(pair->end, '*') == NULL) stem.size = 0;
    if (strchr(pair->start, '*') == NULL && strchr(pair->end, '*')) stem = PD_LITERAL("*");
    return pd_arena_printf(&spans->tracker.pass->arena, "%.*s to %.*s%.*s%.*s",
                           PD_BYTES_ARGS(start->name), PD_BYTES_ARGS(before), PD_BYTES_ARGS(stem),
                           PD_BYTES_ARGS(after));
}

static void subscribe(pd_spans *spans, pd_seen_shape *seen, const pd_pair *pair, bool is_end) {
    const pd_shape *shape = seen->shape;
    pd_bytes stem;
    if (!pd_is_named(shape->name, is_end ? pair->end : pair->start, &stem)) return;
    pair_role *self = pd_arena_new(&spans->tracker.pass->arena, pair_role, 1);
    if (!self) return;
    bool shares_stem = strchr(pair->start, '*') && strchr(pair->end, '*');
    *self = (pair_role){
        .role = {.handle = is_end ? on_end : on_start, .needs_time = true, .checks_fields = true},
        .pair = pair,
        .seed = pd_span_key((uintptr_t)pair, shares_stem ? pd_bytes_hash(stem) : 0)};
    if (!plan_keys(spans, self, shape, is_end)) return;
    if (!is_end) {
        self->title = title_of(spans, pair, shape, stem);
        if (pair->by[0]) bind_field(spans, self, shape, pd_bytes_of(pair->by), &self->by);
    }
    pd_subscribe(&spans->tracker, seen, &self->role);
}

void pd_subscribe_to_pair(pd_spans *spans, pd_seen_shape *shape, const pd_pair *pair) {
    spans->inspection.trace = spans->tracker.pass->trace;
    /* An event that is both ends the last span before it begins the next. */
    subscribe(spans, shape, pair, true);
    subscribe(spans, shape, pair, false);
}
