#include "analysis/calls/waits.h"

/* What the samples of one type of event say about their thread. */
enum {
    IS_RUNNING = 1 << 0,
    IS_LEAVING = 1 << 1,
    /* simpleperf's `--trace-offcpu` records the tracepoint with no payload, which perf never does.
     */
    IS_FOR_WALL_TIME = 1 << 2,
};

/* The leaf of a switch that has no stack, and of one that the query rejects. Node 0 is a root. */
#define NO_STACK 0
#define REJECTED UINT32_MAX

/* From `time` until its next departure, the thread's waits are in this stack. */
typedef struct {
    uint64_t time;
    uint32_t leaf;
    bool is_counted;
} departure;

struct pd_waiting_thread {
    /* An interval comes long after its events, so these wait here for it, from `next` on. */
    PD_ARRAY(departure) departures;
    size_t next;
    /* Its last sample in the wall-time tree. The leaf is NO_STACK if there is none to weigh. */
    uint64_t time;
    uint32_t leaf;
    uint32_t top; /* The node below which that stack is. */
    bool is_off_cpu;
};

#define MARK(variable, text)                                                                       \
    static const uint8_t variable##_name[sizeof(text) + PD_PADDING] = text;                        \
    static const pd_symbol variable = {.name = {variable##_name, sizeof(text) - 1}}

MARK(sleeping, "[sleeping]");
MARK(blocked, "[blocked]");
MARK(preempted, "[preempted]");
MARK(woken, "[woken]");
MARK(off_cpu, "[off-cpu]");
MARK(lost, "[lost]");

void pd_waits_free(pd_waits *waits) {
    for (size_t i = 0; i < waits->threads.count; i++) {
        pd_array_free(&waits->threads.items[i].departures);
    }
    pd_array_free(&waits->threads);
    pd_array_free(&waits->roles);
    pd_map_free(&waits->by_tid);
}

static uint8_t role_of(const pd_trace *trace, const pd_event_type *type) {
    enum { CONTEXT_SWITCHES = 3 };
    if (!trace->format->script_source) return 0;
    pd_event_settings settings = trace->format->script_source->settings_of(type);
    if (!settings.has_callchain || !(settings.sample_type & PD_SAMPLE_TIME)) return 0;
    if (pd_bytes_start_with(type->name, PD_LITERAL("sched:sched_switch"))) {
        return IS_LEAVING | (settings.sample_type & PD_SAMPLE_RAW ? 0 : IS_FOR_WALL_TIME);
    }
    if (settings.event_type == PD_TYPE_SOFTWARE && settings.config == CONTEXT_SWITCHES) {
        return IS_LEAVING;
    }
    return type->is_profile && !type->duration_of ? IS_RUNNING : 0;
}

static bool is_chosen(const pd_call_trees *trees, pd_bytes name) {
    return trees->chosen && pd_bytes_equal(trees->chosen->text, name);
}

bool pd_waits_are_wanted(const pd_call_trees *trees, const pd_trace *trace) {
    if (trees->chosen) {
        return is_chosen(trees, PD_OFF_CPU_TREE) || is_chosen(trees, PD_WALL_TIME_TREE);
    }
    for (size_t i = 0; i < trace->types.count; i++) {
        if (role_of(trace, trace->types.items[i]) & IS_LEAVING) return true;
    }
    return false;
}

static pd_call_tree *tree_at(const pd_waits *waits, uint32_t number) {
    return &waits->sources->trees->trees.items[number - 1];
}

static bool begin_tree(pd_waits *waits, pd_bytes name, uint32_t *number) {
    uint32_t found = pd_call_tree_named(waits->sources, &pd_elapsed_time_type, name) + 1;
    if (!found) return false;
    pd_call_tree *tree = tree_at(waits, found);
    tree->has_stacks = tree->has_times = true;
    if (tree->is_wanted) *number = found;
    waits->is_active |= tree->is_wanted;
    return true;
}

bool pd_waits_update(pd_waits *waits, const pd_trace *trace) {
    if (waits->roles.count == trace->types.count) return true;
    const pd_call_trees *trees = waits->sources->trees;
    unsigned all = 0;
    while (waits->roles.count < trace->types.count) {
        uint8_t role = role_of(trace, trace->types.items[waits->roles.count]);
        if (!pd_array_push(&waits->roles, role)) return false;
        all |= role;
    }
    bool has_waits = all & IS_LEAVING || is_chosen(trees, PD_OFF_CPU_TREE);
    return (!has_waits || begin_tree(waits, PD_OFF_CPU_TREE, &waits->off_cpu)) &&
           (!(all & IS_FOR_WALL_TIME) || begin_tree(waits, PD_WALL_TIME_TREE, &waits->wall_time));
}

/* NULL unless the thread has had a sample. */
static pd_waiting_thread *known_thread(const pd_waits *waits, int64_t tid) {
    uint32_t found = pd_map_get(&waits->by_tid, (uint64_t)tid);
    return found ? &waits->threads.items[found - 1] : NULL;
}

/* NULL when out of memory. */
static pd_waiting_thread *thread_of(pd_waits *waits, int64_t tid) {
    if (pd_map_get(&waits->by_tid, (uint64_t)tid)) return known_thread(waits, tid);
    bool is_added = pd_array_push(&waits->threads, (pd_waiting_thread){0}) &&
                    pd_map_set(&waits->by_tid, (uint64_t)tid, (uint32_t)waits->threads.count);
    return is_added ? &waits->threads.items[waits->threads.count - 1] : NULL;
}

/* Adds the stretch's stack, with any `mark` below it. `of` is any event of its thread. */
static bool add_time(pd_waits *waits, uint32_t number, const pd_event *of, pd_stretch stretch,
                     const pd_symbol *mark) {
    if (mark && stretch.leaf != PD_NO_NUMBER) {
        stretch.leaf = pd_call_paths_mark(waits->paths, stretch.leaf, mark);
    }
    pd_call_trees *trees = waits->sources->trees;
    pd_call_tree *tree = tree_at(waits, number);
    uint64_t time = stretch.end - stretch.start;
    if (stretch.leaf == PD_NO_NUMBER || !pd_call_tree_add(trees, tree, stretch.leaf, 1, time)) {
        return false;
    }
    bool has_stretch = trees->options & PD_TREES_WITH_SEQUENCE;
    return !(trees->options & PD_TREES_WITH_THREADS) ||
           pd_sample_log_add(&tree->log, of, time, has_stretch ? &stretch : NULL);
}

/* Weighs the thread's last sample by the time until its `next` event. If events were lost
 * since it, that time has passed all the same, but in no known stack. */
static bool end_step(pd_waits *waits, const pd_job *job, pd_waiting_thread *thread,
                     const pd_event *next) {
    pd_time_range range = {0, UINT64_MAX};
    pd_filter_range(job->filter, &range.from, &range.to);
    pd_stretch step = {PD_MAX(thread->time, range.from), PD_MIN(next->time, range.to),
                       .leaf = thread->leaf};
    bool has_loss = thread->time < waits->last_loss;
    thread->time = next->time;
    if (step.leaf == NO_STACK || step.end <= step.start) return true;
    const pd_symbol *mark = thread->is_off_cpu ? &off_cpu : NULL;
    if (has_loss) step.leaf = thread->top;
    return add_time(waits, waits->wall_time, next, step, has_loss ? &lost : mark);
}

static bool depart(pd_waiting_thread *thread, uint64_t time, uint32_t leaf) {
    size_t count = thread->departures.count;
    if (count && leaf == thread->departures.items[count - 1].leaf && leaf == REJECTED) return true;
    return pd_array_push(&thread->departures, (departure){time, leaf});
}

static bool take_record(pd_waits *waits, const pd_job *job, const pd_event *event) {
    const char *kind = event->shape->kind;
    if (strcmp(kind, "lost") == 0) waits->last_loss = PD_MAX(waits->last_loss, event->time);
    pd_waiting_thread *thread = known_thread(waits, event->tid);
    if (!thread) return true;
    /* A later sample with this id is another thread's. */
    if (strcmp(kind, "exit") == 0) thread->leaf = NO_STACK;
    if (!pd_bytes_start_with(pd_bytes_of(kind), PD_LITERAL("switch"))) return true;
    if (event->misc & PD_MISC_SWITCH_OUT) return true;
    if (!end_step(waits, job, thread, event)) return false;
    thread->is_off_cpu = false;
    /* The thread runs again. If its next switch has no sample, the last stack is not its stack. */
    size_t count = thread->departures.count;
    if (!count || thread->departures.items[count - 1].leaf == REJECTED) return true;
    return depart(thread, event->time, NO_STACK);
}

/* Time that reaches into the query's range counts, even if its sample is before that. */
static bool is_accepted(pd_job *job, const pd_event *event) {
    if (!job->filter) return true;
    pd_event inside = *event;
    pd_time_range range;
    if (pd_filter_range(job->filter, &range.from, &range.to)) {
        inside.time = PD_MAX(event->time, range.from);
    }
    return pd_filter_accepts(job->filter, &inside, &job->task.error);
}

/* The stack is resolved already. Gives PD_NO_NUMBER when out of memory. */
static uint32_t leaf_in(pd_waits *waits, uint32_t tree, const pd_event *event) {
    uint32_t top = pd_call_paths_top(waits->paths, tree_at(waits, tree), event);
    uint32_t leaf = PD_NO_NUMBER;
    if (top != PD_NO_NUMBER) pd_call_paths_leaf(waits->paths, event, top, &leaf);
    return leaf == top && leaf != PD_NO_NUMBER ? NO_STACK : leaf;
}

static bool take_sample(pd_waits *waits, pd_job *job, const pd_event *event, bool is_leaving,
                        bool is_taken) {
    pd_waiting_thread *thread = thread_of(waits, event->tid);
    if (!thread) return false;
    if (waits->wall_time) {
        if (!end_step(waits, job, thread, event)) return false;
        thread->leaf = is_taken ? leaf_in(waits, waits->wall_time, event) : NO_STACK;
        thread->top = pd_call_paths_top(waits->paths, tree_at(waits, waits->wall_time), event);
        thread->is_off_cpu = is_leaving;
        if (thread->leaf == PD_NO_NUMBER) return false;
    }
    if (!waits->off_cpu || !is_leaving) return true;
    if (!is_taken) return depart(thread, event->time, REJECTED);
    uint32_t leaf = leaf_in(waits, waits->off_cpu, event);
    return leaf != PD_NO_NUMBER && depart(thread, event->time, leaf);
}

pd_step pd_waits_take(pd_waits *waits, pd_job *job, const pd_event *event) {
    if (!(event->flags & PD_IS_SAMPLE)) {
        return take_record(waits, job, event) ? PD_STEP_CONTINUE : PD_STEP_FAILED;
    }
    const pd_event_type *type = event->shape->type;
    uint8_t role = type && type->index < waits->roles.count ? waits->roles.items[type->index] : 0;
    bool is_leaving = role & IS_LEAVING;
    /* The idle task does not wait, and a thread with no id cannot be followed. */
    if (!(is_leaving || (role && waits->wall_time)) || event->tid <= 0) return PD_STEP_CONTINUE;
    bool is_taken = is_accepted(job, event);
    /* The stack is resolved first, because a step that asks for symbols is run again. */
    pd_step step = is_taken ? pd_call_paths_resolve(waits->paths, event) : PD_STEP_CONTINUE;
    if (step != PD_STEP_CONTINUE) return step;
    return take_sample(waits, job, event, is_leaving, is_taken) ? PD_STEP_CONTINUE : PD_STEP_FAILED;
}

/* The thread's last departure at or before `time`, or NULL. The earlier ones are forgotten. */
static departure *departure_before(pd_waiting_thread *thread, uint64_t time) {
    if (!thread || !thread->departures.count) return NULL;
    departure *all = thread->departures.items;
    size_t *count = &thread->departures.count;
    while (thread->next + 1 < *count && all[thread->next + 1].time <= time) thread->next++;
    if (thread->next > *count / 2) {
        *count -= thread->next;
        memmove(all, all + thread->next, *count * sizeof *all);
        thread->next = 0;
    }
    return all[thread->next].time <= time ? &all[thread->next] : NULL;
}

static const pd_symbol *mark_of(const pd_interval *interval) {
    if (interval->kind == PD_RUNNABLE) return interval->is_wake_up ? &woken : &preempted;
    if (interval->kind == PD_BLOCKED) return &blocked;
    return interval->kind == PD_SLEEPING ? &sleeping : NULL;
}

static pd_event stand_in_for(const pd_thread_id *thread) {
    return (pd_event){.flags = PD_HAS_TID | PD_HAS_PID,
                      .tid = thread->tid,
                      .pid = thread->leader ? (int32_t)thread->leader->tid : -1,
                      .comm = thread->comm};
}

bool pd_waits_add(pd_waits *waits, const pd_interval *interval) {
    const pd_symbol *mark = mark_of(interval);
    if (!waits->off_cpu || (!mark && interval->kind != PD_UNKNOWN)) return true;
    const pd_thread_id *thread = interval->thread;
    departure *from = departure_before(known_thread(waits, thread->tid), interval->start);
    /* It may be that of an earlier thread with this id. */
    if (from && from->time < thread->from) from = NULL;
    uint32_t leaf = from ? from->leaf : NO_STACK;
    if (leaf == REJECTED) return true;
    if (leaf != NO_STACK) {
        tree_at(waits, waits->off_cpu)->unknown_waits += !mark && !from->is_counted;
        from->is_counted = true;
    }
    if (!mark) return true;
    pd_event of = stand_in_for(thread);
    if (leaf == NO_STACK)
        leaf = pd_call_paths_top(waits->paths, tree_at(waits, waits->off_cpu), &of);
    pd_stretch wait = {interval->start, interval->start + pd_interval_duration(interval),
                       .leaf = leaf};
    return add_time(waits, waits->off_cpu, &of, wait, mark);
}
