#include "output/export/trace_events.h"

static const char opening[] = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[";

uint8_t *pd_write_new_row(pd_trace_events *doc, pd_known_row *known, pd_entry_row row,
                          uint8_t *at) {
    uint8_t *end = pd_write_signed(PD_WRITE_LITERAL(known->text, ",\n{\"pid\":"), row.pid);
    end = pd_write_signed(PD_WRITE_LITERAL(end, ",\"tid\":"), row.tid);
    known->size = (uint32_t)(PD_WRITE_LITERAL(end, ",\"ph\":\"") - known->text);
    known->row = row;
    /* The first entry has no comma before it. */
    size_t skipped = !doc->has_begun;
    if (!doc->has_begun) at = PD_WRITE_LITERAL(at, opening);
    doc->has_begun = true;
    return pd_write_bytes(at, (pd_bytes){known->text + skipped, known->size - skipped});
}

/* Readers parse a time as a double, which cannot hold the nanoseconds of a wall-clock reading. */
uint8_t *pd_write_far_time(pd_trace_events *doc, uint8_t *at, uint64_t time) {
    const uint64_t day = 86400ULL * PD_NANOSECONDS_PER_SECOND;
    if (!doc->has_origin && time >> 52) doc->origin = (time / day - 1) * day;
    doc->has_origin = true;
    bool is_early = time < doc->origin;
    *at = '-';
    return pd_write_microseconds(at + is_early, is_early ? doc->origin - time : time - doc->origin);
}

void pd_name_row(pd_trace_events *doc, pd_buffer *out, bool is_process, pd_entry_row row,
                 const pd_name *comm, const char *rest) {
    static const char kinds[][2 * PD_PADDING] = {"thread_name", "process_name"};
    uint8_t *at = pd_begin_entry(doc, out, 'M', row, pd_bytes_of(kinds[is_process]));
    if (at) pd_buffer_commit(out, PD_WRITE_LITERAL(at, ",\"args\":{\"name\":\""));
    at = comm ? pd_buffer_reserve(out, PD_JSON_GROWTH * comm->text.size) : NULL;
    if (at) pd_buffer_commit(out, pd_write_json_text(at, comm->text));
    pd_buffer_printf(out, "%s\"}}", rest);
}

void pd_end_trace_events(const pd_trace_events *doc, pd_buffer *out) {
    pd_buffer_printf(out, "%s\n],\"otherData\":{\"timeOrigin\":\"%llu\"}}\n",
                     doc->has_begun ? "" : opening, (unsigned long long)doc->origin);
}
