/* Any bytes as a recording: a pass that ignores payloads must give the same samples as a whole one.
 */
#include "check.h"
#include "support/host.h"

static pd_step write_outlines(pd_sink *sink, pd_job *job, pd_event_run *events) {
    (void)sink;
    for (const pd_event *event = events->next; event < events->end; event++) {
        const uint64_t members[] = {event->time,          event->period,
                                    (uint64_t)event->pid, (uint64_t)event->tid,
                                    (uint64_t)event->cpu, event->flags & PD_OUTLINE_FLAGS};
        pd_buffer_add(&job->out, members, sizeof members);
        pd_buffer_add_bytes(&job->out, event->shape->name);
        if (event->comm) pd_buffer_add_bytes(&job->out, event->comm->text);
    }
    return PD_STEP_CONTINUE;
}

static void keep_sink(pd_sink *sink) {
    (void)sink;
}

static bool read_outlines(pd_bytes input, bool ignores_payload, pd_buffer *out) {
    host file = {.parts = {input}, .part_count = 1};
    pd_sink sink = {.write = write_outlines, .free = keep_sink, .ignores_payload = ignores_payload};
    const pd_query query = {.file_order = input.size % 2};
    bool is_read = host_open(&file) && host_run(&file, pd_job_new(file.trace, &query, &sink), out);
    host_close(&file);
    return is_read;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pd_buffer whole = {0};
    pd_buffer outlined = {0};
    if (read_outlines((pd_bytes){data, size}, false, &whole)) {
        CHECK(read_outlines((pd_bytes){data, size}, true, &outlined));
        CHECK(pd_bytes_equal(pd_buffer_bytes(&whole), pd_buffer_bytes(&outlined)));
    }
    pd_buffer_free(&whole);
    pd_buffer_free(&outlined);
    return 0;
}
