/* Pairs each thread's entries into system calls with its returns. */
#include "analysis/intervals/ranking.h"
#include "analysis/pass/subscriptions.h"
#include "base/digits.h"
#include "base/document.h"
#include "model/syscall_names.h"

/* The two families of tracepoints: raw_syscalls:* and syscalls:*. */
enum { RAW_FAMILY = 1, NAMED_FAMILY = 2 };

/* All the calls of one system call. */
typedef struct {
    pd_activity activity;
    int32_t number;
    uint64_t returns;
    uint64_t errors;
    uint32_t last_error; /* A position in `error_counts`, plus one. */
} syscall_totals;

typedef struct {
    int32_t number;
    uint32_t previous; /* The same system call's previous entry, counted like `last_error`. */
    uint64_t count;
} error_count;

/* The state of each thread. */
typedef struct {
    uint64_t start;
    syscall_totals *syscall; /* The call that it is in, or else the last that it returned from. */
    uint8_t entered;         /* The families that have marked the entry. */
    uint8_t returned;        /* The families that have marked the return. */
    pd_match matches[2];     /* The entry's, and that of the other family's repeat of it. */
    int32_t cpu;
} open_call;

typedef struct {
    pd_tracker tracker;
    PD_ARRAY(syscall_totals *) calls;
    pd_map by_number; /* Its values are positions in `calls`, plus one. */
    PD_ARRAY(error_count) error_counts;
    pd_map errors; /* Its values are positions in `error_counts`, plus one. */
    pd_ranking slowest;
} syscalls_tracker;

/* The table is tried first, since a tracepoint has the name of the kernel's function: "newuname"
 * for uname. */
static pd_bytes name_of(syscalls_tracker *self, int32_t number, const pd_mark *mark) {
    pd_bytes name = pd_syscall_name(self->tracker.pass->trace->arch, number);
    if (name.size) return name;
    if (mark->variant == RAW_FAMILY) {
        return pd_arena_printf(&self->tracker.pass->arena, "syscall_%d", number);
    }
    const char *after_sys = strchr((const char *)mark->event->shape->name.data, '_') + 1;
    return pd_bytes_of(strchr(after_sys, '_') + 1);
}

/* Returns NULL when the event names no call: sigreturn's own return has the number -1. */
static syscall_totals *syscall_of(syscalls_tracker *self, const pd_mark *mark) {
    int32_t number = (int32_t)mark->fields[0]->i;
    if (number < 0) return NULL;
    uint32_t found = pd_map_get(&self->by_number, (uint64_t)number);
    if (found) return self->calls.items[found - 1];
    pd_arena *arena = &self->tracker.pass->arena;
    syscall_totals *syscall = pd_arena_new(arena, syscall_totals, 1);
    bool is_added = syscall && pd_array_push(&self->calls, syscall) &&
                    pd_map_set(&self->by_number, (uint64_t)number, (uint32_t)self->calls.count);
    if (!pd_allocated(&self->tracker, is_added)) return NULL;
    syscall->activity.name = pd_arena_copy(arena, name_of(self, number, mark));
    syscall->number = number;
    return syscall;
}

static bool entry_matches(syscalls_tracker *self, const open_call *call,
                          const pd_interval *interval) {
    return pd_matches(&self->tracker.pass->filter, interval, call->matches[0]) ||
           pd_matches(&self->tracker.pass->filter, interval, call->matches[1]);
}

/* Counts the call that the thread is in, if any, as unfinished. */
static void abandon_call(syscalls_tracker *self, pd_seen_thread *thread) {
    open_call *call = pd_thread_state(&self->tracker, thread);
    if (call->entered && call->syscall) {
        pd_interval entry = {
            .start = call->start, .end = call->start, .thread = &thread->id, .cpu = call->cpu};
        call->syscall->activity.unfinished +=
            pd_chooses(&self->tracker.pass->filter, &entry, entry_matches(self, call, &entry));
    }
    call->entered = call->returned = 0;
}

/* A recording with both families of tracepoints marks each end of a call twice. */
static bool is_repeat(uint8_t *families, const pd_mark *mark) {
    if (!*families || *families & mark->variant) return false;
    *families |= mark->variant;
    return true;
}

static void on_entry(pd_tracker *tracker, const pd_mark *mark) {
    syscalls_tracker *self = (syscalls_tracker *)tracker;
    if (!mark->thread) return;
    open_call *call = pd_thread_state(tracker, mark->thread);
    syscall_totals *syscall = syscall_of(self, mark);
    if (syscall && syscall == call->syscall && is_repeat(&call->entered, mark)) {
        call->matches[1] = mark->match;
        return;
    }
    abandon_call(self, mark->thread);
    if (!syscall) return;
    *call = (open_call){.start = mark->event->time,
                        .syscall = syscall,
                        .entered = mark->variant,
                        .matches = {mark->match},
                        .cpu = pd_event_cpu(mark->event)};
}

static void count_error(syscalls_tracker *self, syscall_totals *syscall, int32_t number) {
    uint64_t key = (uint64_t)syscall->number << 32 | (uint32_t)number;
    uint32_t found = pd_map_get(&self->errors, key);
    if (!found) {
        found = (uint32_t)self->error_counts.count + 1;
        error_count error = {number, syscall->last_error, 0};
        if (!pd_allocated(&self->tracker, pd_array_push(&self->error_counts, error) &&
                                              pd_map_set(&self->errors, key, found))) {
            return;
        }
        syscall->last_error = found;
    }
    self->error_counts.items[found - 1].count++;
    syscall->errors++;
}

static void on_return(pd_tracker *tracker, const pd_mark *mark) {
    syscalls_tracker *self = (syscalls_tracker *)tracker;
    if (!mark->thread) return;
    const pd_event *event = mark->event;
    open_call *call = pd_thread_state(tracker, mark->thread);
    syscall_totals *syscall = syscall_of(self, mark);
    if (syscall && syscall == call->syscall && is_repeat(&call->returned, mark)) return;
    bool is_paired = call->entered && syscall == call->syscall;
    if (!is_paired) abandon_call(self, mark->thread);
    if (!syscall) return;

    bool is_timed = is_paired && event->flags & PD_HAS_TIME && call->start <= event->time;
    pd_interval interval = {.start = is_timed ? call->start : event->time,
                            .end = event->time,
                            .value = mark->fields[1]->i,
                            .thread = &mark->thread->id,
                            .activity = &syscall->activity,
                            .cpu = pd_event_cpu(event),
                            .kind = PD_SYSCALL};
    bool matches = pd_matches(&self->tracker.pass->filter, &interval, mark->match) ||
                   (is_paired && entry_matches(self, call, &interval));
    *call = (open_call){.syscall = syscall, .returned = mark->variant};
    if (!pd_chooses(&self->tracker.pass->filter, &interval, matches)) return;
    syscall->returns++;
    if (pd_errno_of(interval.value)) count_error(self, syscall, pd_errno_of(interval.value));
    if (is_timed) pd_hold_interval(tracker, &interval);
}

static const pd_role roles[] = {
    {"raw_syscalls:sys_enter", on_entry, RAW_FAMILY, {"id"}},
    {"raw_syscalls:sys_exit", on_return, RAW_FAMILY, {"id", "ret"}},
    {"syscalls:sys_enter_*", on_entry, NAMED_FAMILY, {"__syscall_nr"}},
    {"syscalls:sys_exit_*", on_return, NAMED_FAMILY, {"__syscall_nr", "ret"}},
    /* Older kernels name the field like this. */
    {"syscalls:sys_enter_*", on_entry, NAMED_FAMILY, {"nr"}},
    {"syscalls:sys_exit_*", on_return, NAMED_FAMILY, {"nr", "ret"}},
};

static void subscribe(pd_tracker *tracker, pd_seen_shape *shape) {
    pd_subscribe_by_name(tracker, shape, roles, PD_COUNT(roles));
}

static bool count_interval(pd_tracker *tracker, pd_interval *interval) {
    pd_ranking *slowest = &((syscalls_tracker *)tracker)->slowest;
    if (interval->is_doubtful) return false;
    return tracker->pass->skips_results ||
           pd_allocated(tracker, pd_count_activity(slowest, &tracker->pass->slowest, interval));
}

static void finish(pd_tracker *tracker) {
    const pd_seen_threads *threads = &tracker->pass->threads;
    for (size_t i = 0; i < threads->all.count; i++) {
        abandon_call((syscalls_tracker *)tracker, threads->all.items[i]);
    }
}

static void describe_call(const syscalls_tracker *self, syscall_totals *syscall, pd_buffer *doc) {
    pd_doc_begin_object(doc, NULL);
    pd_doc_text(doc, "name", syscall->activity.name);
    pd_doc_number(doc, "number", syscall->number);
    pd_doc_number(doc, "count", (int64_t)syscall->returns);
    pd_doc_number(doc, "unfinished", (int64_t)syscall->activity.unfinished);
    pd_doc_number(doc, "errors", (int64_t)syscall->errors);
    pd_doc_begin_array(doc, "errnos");
    for (uint32_t at = syscall->last_error; at;) {
        const error_count *error = &self->error_counts.items[at - 1];
        uint8_t room[PD_DIGITS_ROOM];
        pd_doc_begin_object(doc, NULL);
        pd_doc_text(doc, "name", pd_syscall_error_name(error->number, room));
        pd_doc_number(doc, "count", (int64_t)error->count);
        pd_doc_end_object(doc);
        at = error->previous;
    }
    pd_doc_end_array(doc);
    pd_durations_describe(&syscall->activity.durations, "durations", "histogram", doc);
    pd_doc_end_object(doc);
}

static void describe(pd_tracker *tracker, pd_buffer *doc) {
    const syscalls_tracker *self = (syscalls_tracker *)tracker;
    if (!self->calls.count) return;
    pd_doc_begin_object(doc, "syscalls");
    pd_doc_begin_array(doc, "calls");
    for (size_t i = 0; i < self->calls.count; i++) {
        syscall_totals *syscall = self->calls.items[i];
        if (syscall->returns || syscall->activity.unfinished) describe_call(self, syscall, doc);
    }
    pd_doc_end_array(doc);
    pd_ranking_describe(&self->slowest, "slowest", doc);
    pd_doc_end_object(doc);
}

static void free_syscalls(pd_tracker *tracker) {
    syscalls_tracker *self = (syscalls_tracker *)tracker;
    for (size_t i = 0; i < self->calls.count; i++) {
        pd_durations_free(&self->calls.items[i]->activity.durations);
    }
    pd_array_free(&self->calls);
    pd_map_free(&self->by_number);
    pd_array_free(&self->error_counts);
    pd_map_free(&self->errors);
    pd_array_free(&self->slowest);
}

const pd_tracker_type pd_syscalls_tracker = {
    .size = sizeof(syscalls_tracker),
    .thread_size = sizeof(open_call),
    .subscribe = subscribe,
    .count_interval = count_interval,
    .finish = finish,
    .describe = describe,
    .free = free_syscalls,
};
