/* Applies a query, which speaks of events, to intervals. */
#include "analysis/state.h"

void pd_choice_init(pd_analysis *analysis, const pd_query *query) {
    pd_query marks = {.where = query->where};
    marks.lists[PD_QUERY_NAME] = query->lists[PD_QUERY_NAME];
    pd_query threads = {0};
    for (size_t key = 0; key < PD_QUERY_LIST_COUNT; key++) {
        if (key != PD_QUERY_NAME) threads.lists[key] = query->lists[key];
    }
    pd_problem *error = &analysis->job->task.error;
    analysis->choice = (pd_choice){
        .marks = pd_filter_new(analysis->trace, &marks, error),
        .threads = pd_filter_new(analysis->trace, &threads, error),
        .from = query->has_range ? query->from : 0,
        .to = query->has_range ? query->to : UINT64_MAX,
    };
}

void pd_choice_free(pd_choice *choice) {
    pd_filter_free(choice->marks);
    pd_filter_free(choice->threads);
}

static bool chooses_thread(pd_analysis *analysis, const pd_thread_id *thread, int32_t cpu) {
    /* Any shape will do, since this filter reads no name or field. */
    pd_event event = {.shape = analysis->trace->shapes.items[0], .cpu = cpu};
    if (cpu != PD_NO_CPU) event.flags |= PD_HAS_CPU;
    if (thread) {
        event.flags |= PD_HAS_TID | (thread->leader ? PD_HAS_PID : 0);
        event.tid = thread->tid;
        event.pid = thread->leader ? (int32_t)thread->leader->tid : 0;
        event.comm = thread->comm;
    }
    return pd_filter_accepts(analysis->choice.threads, &event, &analysis->job->task.error);
}

bool pd_chooses(pd_analysis *analysis, const pd_interval *interval, bool matches) {
    const pd_choice *choice = &analysis->choice;
    if (!matches || interval->end < choice->from || interval->start > choice->to) return false;
    /* Lost events could be anyone's. */
    return !choice->threads || interval->kind == PD_LOST ||
           chooses_thread(analysis, interval->thread, interval->cpu);
}

bool pd_chooses_mark(pd_analysis *analysis, const pd_mark *mark) {
    pd_interval moment = {.start = mark->event->time,
                          .end = mark->event->time,
                          .thread = (const pd_thread_id *)mark->thread,
                          .cpu = pd_event_cpu(mark->event)};
    return pd_chooses(analysis, &moment, mark->matches);
}
