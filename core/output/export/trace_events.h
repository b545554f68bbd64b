/* The entries of a Trace Event JSON document. An entry is begun, and then written through a
 * pointer, which its writer commits. */
#ifndef PD_OUTPUT_EXPORT_TRACE_EVENTS_H
#define PD_OUTPUT_EXPORT_TRACE_EVENTS_H

#include "base/digits.h"
#include "base/simd.h"
#include "base/utf8.h"
#include "model/clock.h"
#include "model/float_text.h"

enum { PD_ENTRY_ROOM = 256, PD_KNOWN_ROW_BITS = 9 };

/* The process and thread that an entry is drawn on. */
typedef struct {
    int64_t pid;
    int64_t tid;
} pd_entry_row;

/* The start of a row's entries. */
typedef struct {
    pd_entry_row row;
    uint32_t size;
    uint8_t text[76 + PD_PADDING];
} pd_known_row;

/* All zeros is a document that has not begun. */
typedef struct {
    bool has_begun;
    bool has_origin;
    uint64_t origin;
    pd_known_row rows[1 << PD_KNOWN_ROW_BITS];
} pd_trace_events;

/* Writes the start of an entry that `known` does not hold, and keeps it there. */
uint8_t *pd_write_new_row(pd_trace_events *doc, pd_known_row *known, pd_entry_row row, uint8_t *at);
/* Writes the first time, which sets the origin, or a time before the origin. */
uint8_t *pd_write_far_time(pd_trace_events *doc, uint8_t *at, uint64_t time);
void pd_end_trace_events(const pd_trace_events *doc, pd_buffer *out);

/* Writes an entry up to its name, and returns where PD_ENTRY_ROOM more bytes fit, or NULL. */
PD_HOT_INLINE uint8_t *pd_begin_entry(pd_trace_events *doc, pd_buffer *out, char phase,
                                      pd_entry_row row, pd_bytes padded_name) {
    uint8_t *at =
        pd_buffer_reserve(out, (size_t)2 * PD_ENTRY_ROOM + PD_JSON_GROWTH * padded_name.size);
    if (!at) return NULL;
    pd_known_row *known = &doc->rows[(uint32_t)row.tid * 0x9e3779b1U >> (32 - PD_KNOWN_ROW_BITS)];
    if (PD_LIKELY((known->row.tid == row.tid) & (known->row.pid == row.pid) & (known->size > 0))) {
        pd_copy_padded_long(at, known->text, known->size);
        at += known->size;
    } else {
        at = pd_write_new_row(doc, known, row, at);
    }
    *at = (uint8_t)phase;
    at = pd_write_json_text(PD_WRITE_LITERAL(at + 1, "\",\"name\":\""), padded_name);
    return PD_WRITE_LITERAL(at, "\"");
}

PD_HOT_INLINE uint8_t *pd_write_microseconds(uint8_t *at, uint64_t nanoseconds) {
    uint64_t milliseconds = nanoseconds / 1000000;
    uint32_t rest = (uint32_t)(nanoseconds - milliseconds * 1000000);
    uint32_t microseconds = rest / 1000;
    at = milliseconds ? pd_write_triple(pd_write_decimal(at, milliseconds), microseconds)
                      : pd_write_first_triple(at, microseconds);
    *at = '.';
    return pd_write_triple(at + 1, rest - 1000 * microseconds);
}

PD_HOT_INLINE uint8_t *pd_write_entry_time(pd_trace_events *doc, uint8_t *at, uint64_t time) {
    at = PD_WRITE_LITERAL(at, ",\"ts\":");
    if (PD_UNLIKELY(!doc->has_origin || time < doc->origin))
        return pd_write_far_time(doc, at, time);
    return pd_write_microseconds(at, time - doc->origin);
}

/* Names a process or a thread: `comm`, which may be NULL, and then the core's own `rest`. */
void pd_name_row(pd_trace_events *doc, pd_buffer *out, bool is_process, pd_entry_row row,
                 const pd_name *comm, const char *rest);

#endif
