/* Totals the time that threads spend in each state, and explains their worst wake-up delays. The
 * states come from switches.c. */
#include "analysis/intervals/ranking.h"
#include "analysis/trackers/switches.h"
#include "base/document.h"

/* At least this many of a CPU's last runs are kept, to tell what ran during a delay. */
enum { HISTORY_SIZE = 1024 };

typedef struct {
    pd_thread_switches switches;
    const pd_thread_id *id; /* Set by its first interval. */
    uint64_t time_in[PD_STATE_COUNT];
    pd_durations delays;
    uint64_t ran_for; /* Used by explain(), and zero outside it. */
} scheduled_thread;

typedef struct {
    uint64_t start;
    uint64_t end;
    scheduled_thread *thread;
} past_run;

typedef struct {
    pd_cpu_switches switches;
    uint64_t running;
    PD_ARRAY(past_run) history;
} scheduled_cpu;

typedef struct {
    pd_switches switches;
    pd_durations delays;
    pd_ranking worst;
} scheduling_tracker;

static scheduled_thread *thread_at(const pd_tracker *tracker, size_t index) {
    return pd_thread_state(tracker, tracker->pass->threads.all.items[index]);
}

static scheduled_cpu *cpu_at(const pd_tracker *tracker, int32_t number) {
    return pd_cpu_state(tracker, number);
}

/* False when out of memory. */
static bool remember(scheduled_cpu *cpu, past_run run) {
    if (cpu->history.count == (size_t)2 * HISTORY_SIZE) {
        memcpy(cpu->history.items, cpu->history.items + HISTORY_SIZE, HISTORY_SIZE * sizeof run);
        cpu->history.count = HISTORY_SIZE;
    }
    return pd_array_push(&cpu->history, run);
}

/* Finds the thread that ran longest on the CPU during the delay. */
static pd_ranked explain(const scheduled_cpu *cpu, const pd_interval *delay) {
    pd_ranked ranked = {.interval = *delay};
    const past_run *runs = cpu->history.items;
    size_t first = cpu->history.count;
    while (first > 0 && runs[first - 1].end > delay->start) {
        const past_run *run = &runs[--first];
        uint64_t start = PD_MAX(run->start, delay->start);
        run->thread->ran_for += PD_MAX(PD_MIN(run->end, delay->end), start) - start;
        if (run->thread->ran_for <= ranked.ran_for) continue;
        ranked.ran_instead = run->thread->id;
        ranked.ran_for = run->thread->ran_for;
    }
    for (size_t i = first; i < cpu->history.count; i++) runs[i].thread->ran_for = 0;
    return ranked;
}

static void count_delay(pd_tracker *tracker, scheduled_thread *thread, const pd_interval *delay) {
    scheduling_tracker *self = (scheduling_tracker *)tracker;
    uint64_t duration = pd_interval_duration(delay);
    pd_allocated(tracker, pd_durations_add(&thread->delays, delay->start, duration) &&
                              pd_durations_add(&self->delays, delay->start, duration));
    if (!pd_ranking_wants(&self->worst, &tracker->pass->slowest, delay)) return;
    pd_ranked ranked = explain(cpu_at(tracker, delay->cpu), delay);
    pd_allocated(tracker, pd_ranking_add(&self->worst, &tracker->pass->slowest, ranked));
}

/* With `perf record -C`, a thread that went to another CPU may have run there unseen. */
static bool left_the_recording(const pd_tracker *tracker, const pd_interval *interval) {
    return interval->kind != PD_RUNNING && interval->value != PD_NO_CPU &&
           ((const pd_switches *)tracker)->is_surely_system_wide &&
           !cpu_at(tracker, (int32_t)interval->value)->switches.is_followed;
}

static bool count_interval(pd_tracker *tracker, pd_interval *interval) {
    scheduled_thread *thread = thread_at(tracker, interval->thread->index);
    /* Another's switches and wake-ups name it, but what it did between them is not recorded. */
    if (!thread->switches.is_followed) return false;
    thread->id = interval->thread;
    if (interval->is_doubtful || left_the_recording(tracker, interval)) interval->kind = PD_UNKNOWN;
    interval->is_wake_up &= interval->kind == PD_RUNNABLE;
    if (interval->kind == PD_RUNNING && interval->cpu != PD_NO_CPU) {
        past_run run = {interval->start, interval->end, thread};
        pd_allocated(tracker, remember(cpu_at(tracker, interval->cpu), run));
    }
    if (!interval->is_chosen) return false;
    if (interval->is_wake_up && !tracker->pass->skips_results)
        count_delay(tracker, thread, interval);

    uint64_t from = 0;
    uint64_t to = 0;
    if (pd_filter_range(tracker->pass->job->filter, &from, &to)) {
        interval->start = PD_MAX(interval->start, from);
        interval->end = PD_MAX(PD_MIN(interval->end, to), interval->start);
    }
    uint64_t duration = pd_interval_duration(interval);
    thread->time_in[interval->kind] = pd_add_capped(thread->time_in[interval->kind], duration);
    if (interval->kind == PD_RUNNING) {
        scheduled_cpu *cpu = cpu_at(tracker, interval->cpu);
        cpu->running = pd_add_capped(cpu->running, duration);
    }
    return duration > 0;
}

static void describe_thread(const pd_thread_id *id, scheduled_thread *thread, pd_buffer *doc) {
    uint64_t any = thread->switches.count;
    for (size_t state = 0; state < PD_STATE_COUNT; state++) any |= thread->time_in[state];
    if (!any) return;
    pd_doc_begin_object(doc, NULL);
    pd_thread_id_describe(id, doc);
    for (pd_interval_kind state = PD_RUNNING; state <= PD_UNKNOWN; state++) {
        pd_doc_number(doc, pd_interval_kind_name(state), (int64_t)thread->time_in[state]);
    }
    pd_doc_number(doc, "switches", (int64_t)thread->switches.count);
    pd_durations_describe(&thread->delays, "delays", NULL, doc);
    pd_doc_end_object(doc);
}

static void describe(pd_tracker *tracker, pd_buffer *doc) {
    scheduling_tracker *self = (scheduling_tracker *)tracker;
    const pd_pass *pass = tracker->pass;
    if (!self->switches.has_switches) return;
    pd_doc_begin_object(doc, "scheduling");
    pd_doc_bool(doc, "systemWide", pd_is_system_wide(&self->switches));
    pd_doc_begin_array(doc, "threads");
    for (size_t i = 0; i < pass->threads.all.count; i++) {
        describe_thread(&pass->threads.all.items[i]->id, thread_at(tracker, i), doc);
    }
    pd_doc_end_array(doc);
    pd_doc_begin_array(doc, "cpus");
    for (int32_t number = 0; number + 1 < (int32_t)pass->cpus.all.count; number++) {
        const scheduled_cpu *cpu = cpu_at(tracker, number);
        if (!cpu->switches.is_followed) continue;
        pd_doc_begin_object(doc, NULL);
        pd_doc_number(doc, "cpu", number);
        pd_doc_number(doc, "running", (int64_t)cpu->running);
        pd_doc_end_object(doc);
    }
    pd_doc_end_array(doc);
    pd_durations_describe(&self->delays, "delays", "histogram", doc);
    pd_ranking_describe(&self->worst, "worstDelays", doc);
    pd_doc_end_object(doc);
}

static void free_scheduling(pd_tracker *tracker) {
    scheduling_tracker *self = (scheduling_tracker *)tracker;
    const pd_pass *pass = tracker->pass;
    for (size_t i = 0; i < pass->threads.all.count; i++) {
        pd_durations_free(&thread_at(tracker, i)->delays);
    }
    for (int32_t number = PD_NO_CPU; number + 1 < (int32_t)pass->cpus.all.count; number++) {
        scheduled_cpu *cpu = cpu_at(tracker, number);
        pd_array_free(&cpu->history);
    }
    pd_durations_free(&self->delays);
    pd_array_free(&self->worst);
}

const pd_tracker_type pd_scheduling_tracker = {
    .size = sizeof(scheduling_tracker),
    .thread_size = sizeof(scheduled_thread),
    .cpu_size = sizeof(scheduled_cpu),
    .subscribe = pd_switches_subscribe,
    .count_interval = count_interval,
    .finish = pd_switches_finish,
    .describe = describe,
    .free = free_scheduling,
};
