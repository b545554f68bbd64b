/* A change that a thread's state does not allow shows that events are missing, and makes the
 * interval before it doubtful. */
#include "analysis/trackers/switches.h"

/* The variants of a wake-up's role, and of a switch record's. */
enum { WAKING = 1, WOKEN };
enum { OWN_SWITCH, CPU_WIDE_SWITCH };

/* A wake-up between two recorded threads is written once for each of them. */
enum { REPEAT_NANOSECONDS = 100000 };

/* How long a thread may stay on its CPU after a wake-up that its switch-out then obeys. It takes
 * microseconds, unless a hypervisor holds the CPU up. A recording of chosen threads misses many
 * wake-ups, so there a long wait more likely means that another one ended the sleep. */
enum { EARLY_NANOSECONDS = 10000000, EARLY_NANOSECONDS_IF_PARTIAL = 100000 };

static pd_thread_switches *switches_of(const pd_switches *self, pd_seen_thread *thread) {
    return pd_thread_state(&self->tracker, thread);
}

static pd_open_state *open_of(const pd_switches *self, pd_seen_thread *thread) {
    return &switches_of(self, thread)->open;
}

static pd_cpu_switches *cpu_at(const pd_switches *self, int32_t number) {
    return pd_cpu_state(&self->tracker, number);
}

bool pd_is_system_wide(const pd_switches *switches) {
    /* A machine that is never idle shows it by switches that all follow from each other. */
    enum { CONVINCING = 100 };
    return switches->is_surely_system_wide ||
           (switches->has_tracepoint && switches->chained >= CONVINCING && !switches->unchained);
}

static pd_interval_kind state_after(uint64_t task_state) {
    enum { UNINTERRUPTIBLE = 2, EXITED = 0x30, NO_LOAD = 0x400, OLD_PARKED = 0x200 };
    /* The bit that marks a preemption has moved between kernels, but is never among the low eight.
     */
    if (!(task_state & 0xff) && task_state != OLD_PARKED) return PD_RUNNABLE;
    if (task_state & EXITED) return PD_NO_STATE;
    return task_state & UNINTERRUPTIBLE && !(task_state & NO_LOAD) ? PD_BLOCKED : PD_SLEEPING;
}

static bool is_idle(const pd_seen_thread *thread) {
    return thread->id.tid == 0;
}

static bool is_asleep(pd_interval_kind state) {
    return state == PD_SLEEPING || state == PD_BLOCKED;
}

/* A thread says that it will sleep, and only then leaves its CPU. A wake-up between the two either
 * keeps it running, or lets it leave and queues it at once; sched_waking does not say which. So its
 * next sleep is taken as real until something shows that it was queued, which calls this. */
static void obey_early_wake_up(pd_open_state *open) {
    if (!is_asleep(open->state) || !open->wake_up.variant) return;
    open->state = PD_RUNNABLE;
    open->cpu = PD_NO_CPU;
}

/* The interval that the thread's present state would make if it ended now. */
static pd_interval so_far(const pd_switches *self, pd_seen_thread *thread, uint64_t end,
                          int32_t cpu) {
    const pd_open_state *open = open_of(self, thread);
    return (pd_interval){.start = open->since,
                         .end = PD_MAX(end, open->since),
                         .value = open->cpu,
                         .thread = &thread->id,
                         .waker = open->wake_up.waker,
                         .interrupt = open->wake_up.interrupt,
                         .cpu = cpu,
                         .kind = open->state,
                         .is_doubtful = end < open->since};
}

/* Ends `ended`, which is the thread's, and begins `state`. */
static void change(pd_switches *self, pd_seen_thread *thread, pd_interval *ended,
                   pd_interval_kind state, pd_match match) {
    pd_open_state *open = open_of(self, thread);
    if (ended->kind != PD_NO_STATE) {
        const pd_interval_filter *filter = &self->tracker.pass->filter;
        bool matches =
            pd_matches(filter, ended, match) || pd_matches(filter, ended, open->match) ||
            (ended->kind == PD_RUNNABLE && pd_matches(filter, ended, open->wake_up.match));
        ended->is_chosen = pd_chooses(filter, ended, matches);
        pd_hold_interval(&self->tracker, ended);
    }
    *open = (pd_open_state){
        .state = (uint8_t)state, .match = match, .cpu = ended->cpu, .since = ended->end};
}

/* A recording of chosen threads lets go of each before its last switch. */
static bool end_at_exit(pd_switches *self, pd_seen_thread *thread) {
    const pd_open_state *open = open_of(self, thread);
    if (open->state != PD_RUNNING || thread->exit_time <= open->since) return false;
    pd_interval last = so_far(self, thread, thread->exit_time, open->cpu);
    change(self, thread, &last, PD_NO_STATE, PD_NO_MATCH);
    return true;
}

/* Takes the CPU from whatever it was thought to run, and tells whether that was `expected`. */
static bool vacate(pd_switches *self, int32_t number, const pd_seen_thread *expected) {
    pd_cpu_switches *cpu = cpu_at(self, number);
    pd_seen_thread *current = cpu->current;
    cpu->current = NULL;
    cpu->is_followed = true;
    if (!current) return false;
    if (current == expected) {
        self->chained++;
        return true;
    }
    self->unchained++;
    pd_open_state *open = open_of(self, current);
    if (open->state != PD_RUNNING || open->cpu != number) return false;
    if (!end_at_exit(self, current)) open->state = PD_UNKNOWN;
    return false;
}

static bool is_just_before(const pd_switches *self, const pd_wake_up *wake_up, uint64_t time) {
    if (wake_up->variant != WAKING) return false;
    return time - wake_up->time <=
           (pd_is_system_wide(self) ? EARLY_NANOSECONDS : EARLY_NANOSECONDS_IF_PARTIAL);
}

static void switch_out(pd_switches *self, const pd_mark *mark, pd_seen_thread *thread,
                       pd_interval_kind state) {
    uint64_t time = mark->event->time;
    int32_t cpu = pd_event_cpu(mark->event);
    /* The first thread to leave a CPU may have held it since before its wake-up. */
    bool is_first = !cpu_at(self, cpu)->is_followed;
    bool was_current = vacate(self, cpu, thread);
    self->has_switches = switches_of(self, thread)->is_followed = true;
    if (is_idle(thread)) {
        /* Nobody can record the idle task alone. Its runs explain delays. */
        self->is_surely_system_wide = true;
        uint64_t since = cpu_at(self, cpu)->since;
        pd_interval run = {
            .start = since, .end = time, .thread = &thread->id, .cpu = cpu, .kind = PD_RUNNING};
        if (was_current && since <= time) pd_hold_interval(&self->tracker, &run);
        return;
    }
    switches_of(self, thread)->count +=
        pd_chooses_moment(&self->tracker.pass->filter, mark->event, &thread->id, mark->match);
    pd_open_state *open = open_of(self, thread);
    pd_interval ended = so_far(self, thread, time, cpu);
    /* Switch records have no CPU if the first event's samples have none, though a tracepoint's do.
     */
    ended.is_doubtful |= ended.kind != PD_RUNNING || (open->cpu != cpu && open->cpu != PD_NO_CPU);
    pd_wake_up early = open->wake_up;
    change(self, thread, &ended, state, mark->match);
    if (is_asleep(state) && (was_current || is_first) && is_just_before(self, &early, time)) {
        open->wake_up = early;
    }
}

static void switch_in(pd_switches *self, const pd_mark *mark, pd_seen_thread *thread) {
    int32_t number = pd_event_cpu(mark->event);
    if (number != PD_NO_CPU) {
        vacate(self, number, NULL);
        pd_cpu_switches *cpu = cpu_at(self, number);
        cpu->current = thread;
        cpu->since = mark->event->time;
    }
    if (is_idle(thread)) return;
    pd_open_state *open = open_of(self, thread);
    obey_early_wake_up(open);
    pd_interval ended = so_far(self, thread, mark->event->time, number);
    ended.is_doubtful |= ended.kind == PD_RUNNING;
    ended.is_wake_up = open->wake_up.variant;
    change(self, thread, &ended, PD_RUNNING, mark->match);
}

/* Finds the thread that a tracepoint's field names, when that is known to be the event's own. A
 * sample's ids are those of the recorder's pid namespace, with 0 for a thread outside it, while a
 * field holds the kernel's. Where the two differ, the threads known by each become one. */
static pd_seen_thread *see_own_thread(pd_switches *self, const pd_mark *mark, int64_t tid,
                                      const pd_value *comm) {
    pd_seen_threads *threads = &self->tracker.pass->threads;
    pd_seen_thread *known = pd_see_kernel_thread(threads, tid, comm);
    pd_seen_thread *own = mark->thread;
    if (!known || !own || own == known || own->id.tid == 0 || tid == 0) return known;
    pd_set_kernel_tid(threads, own, tid);
    if (!own->id.comm) own->id.comm = known->id.comm;
    if (open_of(self, own)->state == PD_NO_STATE) *open_of(self, own) = *open_of(self, known);
    open_of(self, known)->state = PD_NO_STATE;
    pd_cpu_switches *cpu = cpu_at(self, pd_event_cpu(mark->event));
    if (cpu->current == known) cpu->current = own;
    return own;
}

static void on_sched_switch(pd_tracker *tracker, const pd_mark *mark) {
    pd_switches *self = (pd_switches *)tracker;
    if (!(mark->event->flags & PD_HAS_TIME)) return;
    const pd_value *const *fields = mark->fields;
    pd_seen_thread *previous = see_own_thread(self, mark, fields[0]->i, fields[1]);
    pd_seen_thread *next = pd_see_kernel_thread(&tracker->pass->threads, fields[3]->i, fields[4]);
    if (!previous || !next) return;
    self->has_tracepoint = true;
    switch_out(self, mark, previous, state_after(fields[2]->u));
    switch_in(self, mark, next);
}

/* Beside the tracepoint, these add only what it cannot: a switch from an unrecorded thread. */
static void on_switch_record(pd_tracker *tracker, const pd_mark *mark) {
    pd_switches *self = (pd_switches *)tracker;
    const pd_event *event = mark->event;
    if (!(event->flags & PD_HAS_TIME)) return;
    self->is_surely_system_wide |= mark->variant == CPU_WIDE_SWITCH;
    pd_seen_thread *current = cpu_at(self, pd_event_cpu(event))->current;
    pd_seen_thread *thread = pd_one_thread(pd_see_thread_of(&tracker->pass->threads, event));
    if (thread && event->comm) thread->id.comm = event->comm;
    bool has_tracepoint = self->has_tracepoint;
    if (!(event->misc & PD_MISC_SWITCH_OUT)) {
        if (!thread) return;
        self->has_switches = switches_of(self, thread)->is_followed = true;
        bool is_current = pd_event_cpu(event) == PD_NO_CPU
                              ? open_of(self, thread)->state == PD_RUNNING
                              : thread == current;
        bool is_repeat = has_tracepoint && (is_current || mark->variant == CPU_WIDE_SWITCH);
        if (!is_repeat) switch_in(self, mark, thread);
    } else if (!has_tracepoint && thread) {
        switch_out(self, mark, thread, event->misc & PD_MISC_PREEMPTED ? PD_RUNNABLE : PD_SLEEPING);
    } else if (!has_tracepoint && current) {
        /* A thread that has exited has no id left. */
        switch_out(self, mark, current, PD_NO_STATE);
    }
}

static int32_t cpu_in(const pd_value *field) {
    return field && field->u < PD_MAX_CPUS ? (int32_t)field->u : PD_NO_CPU;
}

static pd_wake_up wake_up_in(pd_switches *self, const pd_mark *mark) {
    const pd_seen_thread *waker = mark->thread;
    /* A sample has no id for a thread that is exiting, or outside the recorder's pid namespace. */
    if ((!waker || is_idle(waker)) && pd_event_cpu(mark->event) != PD_NO_CPU) {
        const pd_seen_thread *current = cpu_at(self, pd_event_cpu(mark->event))->current;
        if (current && pd_is_system_wide(self)) waker = current;
    }
    return (pd_wake_up){.variant = mark->variant,
                        .interrupt = mark->interrupt,
                        .match = mark->match,
                        .waker = mark->interrupt ? NULL : (const pd_thread_id *)waker,
                        .time = mark->event->time};
}

static void on_wake_up(pd_tracker *tracker, const pd_mark *mark) {
    pd_switches *self = (pd_switches *)tracker;
    const pd_event *event = mark->event;
    pd_seen_thread *thread =
        pd_see_kernel_thread(&tracker->pass->threads, mark->fields[0]->i, mark->fields[1]);
    if (!thread || is_idle(thread) || !(event->flags & PD_HAS_TIME)) return;
    pd_open_state *open = open_of(self, thread);
    /* sched_waking names the CPU where the thread last ran, and sched_wakeup where it will. */
    int32_t cpu = cpu_in(mark->fields[2]);
    if (open->state == PD_RUNNING) {
        /* It never leaves if the wake-up is complete already, or comes from its own CPU. */
        bool may_leave = mark->variant == WAKING && pd_event_cpu(event) != open->cpu;
        open->wake_up = may_leave ? wake_up_in(self, mark) : (pd_wake_up){0};
        return;
    }
    if (mark->variant == WOKEN) obey_early_wake_up(open);
    if (open->state == PD_RUNNABLE && (open->wake_up.variant != mark->variant ||
                                       event->time - open->since < REPEAT_NANOSECONDS)) {
        open->cpu = cpu;
        return;
    }
    pd_interval ended = so_far(self, thread, event->time, open->state ? open->cpu : PD_NO_CPU);
    ended.is_doubtful |= ended.kind == PD_RUNNABLE;
    if (mark->variant == WAKING) ended.value = cpu;
    change(self, thread, &ended, PD_RUNNABLE, mark->match);
    open->cpu = mark->variant == WOKEN ? cpu : PD_NO_CPU;
    open->wake_up = wake_up_in(self, mark);
}

static void on_migration(pd_tracker *tracker, const pd_mark *mark) {
    pd_switches *self = (pd_switches *)tracker;
    pd_seen_thread *thread =
        pd_see_kernel_thread(&tracker->pass->threads, mark->fields[0]->i, mark->fields[1]);
    if (!thread) return;
    pd_open_state *open = open_of(self, thread);
    obey_early_wake_up(open);
    if (open->state == PD_RUNNABLE) open->cpu = cpu_in(mark->fields[2]);
}

#define WAKE_UP_FIELDS .fields = {"pid", "$comm", "?target_cpu"}, .wants_interrupt = true

static const pd_role roles[] = {
    {"sched:sched_switch", on_sched_switch,
     .fields = {"prev_pid", "$prev_comm", "prev_state", "next_pid", "$next_comm"}},
    {"sched:sched_waking", on_wake_up, WAKING, WAKE_UP_FIELDS},
    {"sched:sched_wakeup", on_wake_up, WOKEN, WAKE_UP_FIELDS},
    {"sched:sched_wakeup_new", on_wake_up, WOKEN, WAKE_UP_FIELDS},
    {"sched:sched_migrate_task", on_migration, .fields = {"pid", "$comm", "dest_cpu"}},
    {"switch", on_switch_record, OWN_SWITCH, .is_record = true},
    {"switch_cpu_wide", on_switch_record, CPU_WIDE_SWITCH, .is_record = true},
};

void pd_switches_subscribe(pd_tracker *tracker, pd_seen_shape *shape) {
    pd_subscribe_by_name(tracker, shape, roles, PD_COUNT(roles));
}

static void end_thread(pd_switches *self, pd_seen_thread *thread, uint64_t end) {
    const pd_open_state *open = open_of(self, thread);
    if (end_at_exit(self, thread) || thread->has_ended) return;
    if (!pd_is_system_wide(self)) return;
    /* A thread that never left its CPU is known by its samples. */
    switches_of(self, thread)->is_followed |= open->state == PD_RUNNING && thread->count > 0;
    pd_interval last = so_far(self, thread, end, open->cpu);
    /* A loss that lasts to the end has no record of its own, only perf's total. */
    last.is_doubtful |= self->tracker.pass->lost_in_all > self->tracker.pass->lost_in_buffers;
    change(self, thread, &last, PD_NO_STATE, PD_NO_MATCH);
}

void pd_switches_finish(pd_tracker *tracker) {
    const pd_pass *pass = tracker->pass;
    uint64_t end = 0;
    for (size_t i = 0; i < pass->cpus.all.count; i++) {
        end = PD_MAX(end, pass->cpus.all.items[i]->last_time);
    }
    for (size_t i = 0; i < pass->threads.all.count; i++) {
        end_thread((pd_switches *)tracker, pass->threads.all.items[i], end);
    }
}
