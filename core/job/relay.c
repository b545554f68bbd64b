#include "job/relay.h"

#include "machine/sharing.h"
#include "model/user_state.h"

const pd_sharing pd_relaying = {PD_LARGE_STRIPE};

/* It is followed by the callers, a pd_unwound and the record. The event's shape is older than the
 * worker's copy of the core, or else the stripe is of no use. The name of its thread may not be. */
typedef struct {
    pd_event event;
    uint32_t comm; /* Its index plus one, or 0. */
    uint32_t callers_size;
    uint32_t raw_at;
    uint32_t chain_at;
} relayed_event;

bool pd_may_relay(const pd_trace *trace, const pd_query *query) {
    for (size_t i = 0; i < trace->types.count; i++) {
        if (trace->types.items[i]->read_user_state) return query->where.size == 0;
    }
    return false;
}

static uint32_t offset_of(pd_bytes part, const pd_event *event) {
    return part.size ? (uint32_t)(part.data - event->record.data) : 0;
}

static void add_event(const pd_event *event, const pd_unwound *unwound, pd_buffer *notes) {
    relayed_event head = {*event, event->comm ? event->comm->index + 1 : 0,
                          (uint32_t)unwound->callers.size, offset_of(event->raw, event),
                          offset_of(event->chain, event)};
    pd_user_state state = {0};
    if (unwound->is_known) event->shape->type->read_user_state(event, &state);
    if (state.dump.size) head.event.record.size = offset_of(state.dump, event);
    pd_buffer_add(notes, &head, sizeof head);
    pd_buffer_add_bytes(notes, unwound->callers);
    pd_buffer_add(notes, unwound, sizeof *unwound);
    pd_buffer_add_bytes(notes, head.event.record);
}

pd_step pd_relay_give(pd_job *job, size_t count) {
    pd_machine *machine = job->trace->machine;
    job->stripe.is_spoiled |= job->stripe.notes.size && pd_machine_has_late_change(machine);
    /* The sink's own frames are found again, and counted, by the first job. */
    pd_stack *stack = &job->naming.namer.frames;
    stack->is_uncounted = true;
    for (const pd_event *event = job->events; event < job->events + count; event++) {
        pd_unwound unwound = {0};
        if (event->flags & PD_HAS_CALLCHAIN &&
            (!job->filter || pd_filter_accepts(job->filter, event, &job->task.error))) {
            pd_step step = pd_machine_unwind(machine, event, stack, &unwound);
            if (step == PD_STEP_FAILED) return pd_task_out_of_memory(&job->task);
            if (step != PD_STEP_CONTINUE) return step;
        }
        add_event(event, &unwound, &job->stripe.notes);
    }
    return job->stripe.notes.failed ? pd_task_out_of_memory(&job->task) : PD_STEP_CONTINUE;
}

size_t pd_relay_take(pd_job *job) {
    pd_cursor *notes = &job->stripe.relayed;
    size_t count = 0;
    for (; notes->left && count < PD_JOB_RUN_LENGTH; count++) {
        relayed_event head;
        pd_take_copy(notes, &head, sizeof head);
        pd_skip(notes, head.callers_size + sizeof(pd_unwound));
        pd_event *event = &job->events[count];
        *event = head.event;
        event->record = pd_take_bytes(notes, event->record.size);
        event->raw.data = event->record.data + head.raw_at;
        event->chain.data = event->record.data + head.chain_at;
        event->comm = head.comm ? job->trace->names.all.items[head.comm - 1] : NULL;
    }
    return count;
}
