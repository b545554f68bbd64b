/* Pairs the entry of a kprobe, uprobe or fprobe with its return, on each thread. Probes have
 * whatever names their user chose, so they are known by their fields. */
#include "analysis/trackers/spans/sources.h"

/* The kernel arms no more return probes than this on one thread in user space. */
enum { MAX_CALL_DEPTH = 64 };

static const char entry_field[] = "__probe_ip";
static const char return_field[] = "__probe_func";
static const char return_suffix[] = "__return";

typedef struct {
    pd_role role;
    /* `perf probe` may put an entry after the function's prologue, so the two ends are paired by
     * its names, NAME and NAME__return, where they have those. Then this is the hash of NAME. If it
     * is 0, they are paired by the function's address. */
    uint64_t function;
    pd_span_name *name;
} probe_role;

static uint64_t key_of(const pd_mark *mark) {
    uint64_t function = ((const probe_role *)mark->role)->function;
    return pd_span_key(pd_span_key('p', function ? function : mark->fields[0]->u),
                       pd_thread_word(mark));
}

static void on_entry(pd_tracker *tracker, const pd_mark *mark) {
    pd_spans *spans = (pd_spans *)tracker;
    pd_span_name *name = ((const probe_role *)mark->role)->name;
    uint64_t key = key_of(mark);
    pd_open_span *caller = pd_find_span(spans, key);
    unsigned recursion = caller ? caller->call.recursion : 0;
    /* This also keeps an entry that has no return probe from piling up. */
    if (recursion > MAX_CALL_DEPTH) pd_abandon_span(spans, caller);
    pd_open_span *call = pd_begin_span(spans, mark, name, key, !pd_has_own_thread(mark));
    if (!call) return;
    call->call.recursion = (uint16_t)(PD_MIN(recursion, MAX_CALL_DEPTH) + 1);
    bool is_armed = !name->is_tentative && (mark->event->misc & PD_MODE_MASK) == PD_MODE_USER;
    unsigned depth = call->outer ? spans->open.items[call->outer - 1].call.depth : 0;
    call->call.depth = (uint16_t)(PD_MIN(depth, MAX_CALL_DEPTH) + is_armed);
}

static void on_return(pd_tracker *tracker, const pd_mark *mark) {
    pd_spans *spans = (pd_spans *)tracker;
    pd_open_span *call = pd_find_span(spans, key_of(mark));
    if (call) call->name->is_tentative = false;
    /* Some of the open calls have had no return, and nothing says which. */
    if (call && PD_MAX(call->call.recursion, call->call.depth) > MAX_CALL_DEPTH) {
        for (const uint32_t *innermost = call->innermost; *innermost;) {
            pd_abandon_span(spans, &spans->open.items[*innermost - 1]);
        }
        call = NULL;
    }
    pd_end_span(spans, mark, call);
}

static bool has_field(const pd_shape *shape, const char *field) {
    return shape && pd_schema_find(shape->fields, pd_bytes_of(field)) >= 0;
}

/* An event's name, without the modifiers that perf keeps in it. */
static pd_bytes bare_name(const pd_shape *shape) {
    const char *name = (const char *)shape->name.data;
    size_t system = strcspn(name, ":");
    size_t size = name[system] ? system + 1 + strcspn(name + system + 1, ":/") : system;
    return (pd_bytes){shape->name.data, size};
}

static bool is_return_of(const pd_shape *returning, const pd_shape *entry) {
    pd_bytes name = bare_name(returning);
    pd_bytes stem = bare_name(entry);
    return pd_bytes_start_with(name, stem) &&
           pd_bytes_equal((pd_bytes){name.data + stem.size, name.size - stem.size},
                          PD_LITERAL(return_suffix));
}

void pd_subscribe_to_probes(pd_spans *spans, pd_seen_shape *seen) {
    const pd_shape *shape = seen->shape;
    bool is_entry = has_field(shape, entry_field);
    if (!is_entry && !has_field(shape, return_field)) return;
    pd_pass *pass = spans->tracker.pass;
    probe_role *probe = NULL;
    for (size_t i = 0; i < pass->trace->types.count; i++) {
        const pd_shape *other = pass->trace->types.items[i]->shape;
        if (!has_field(other, is_entry ? return_field : entry_field)) continue;
        if (!probe && !(probe = pd_arena_new(&pass->arena, probe_role, 1))) return;
        const pd_shape *entry = is_entry ? shape : other;
        if (is_return_of(is_entry ? other : shape, entry)) {
            probe->function = pd_bytes_hash(bare_name(entry)) | 1;
        }
    }
    if (!probe) return;
    probe->role = (pd_role){.handle = is_entry ? on_entry : on_return,
                            .fields = {is_entry ? entry_field : return_field},
                            .needs_time = true};
    if (is_entry) {
        probe->name = pd_name_span(spans, "probe", bare_name(shape));
        if (!probe->name) return;
        probe->name->activity.nests = true;
        probe->name->is_tentative = !probe->function;
    }
    pd_subscribe(&spans->tracker, seen, &probe->role);
}
