/* What surrounds an EventHeader event's fields: the tracepoint's name, the header and the chain of
 * extension blocks. */
#ifndef PD_EVENTHEADER_ENVELOPE_H
#define PD_EVENTHEADER_ENVELOPE_H

#include "base/cursor.h"
#include "model/shape.h"

enum {
    PD_EVENTHEADER_POINTER64 = 1,
    PD_EVENTHEADER_LITTLE_ENDIAN = 2,
    PD_EVENTHEADER_EXTENDED = 4,
    PD_EVENTHEADER_ID_SIZE = 16,
};

/* Offsets are into the event's raw bytes, and 0 for what it lacks. */
typedef struct {
    uint64_t header; /* Its eight bytes, as stored. */
    uint32_t metadata_at;
    uint32_t metadata_size;
    uint32_t activity_at;
    uint32_t activity_size;
    uint32_t payload_at;
} pd_envelope;

/* Sets `provider`, `keyword` and `options`, which borrow from `name`. False when the name is not
 * Provider_L<level>K<keyword><options>. */
bool pd_envelope_parse_name(pd_bytes name, pd_event_header *header);

/* Sets the numbers and the activity offsets of `header`. */
void pd_envelope_fill_header(const pd_envelope *envelope, pd_event_header *header);

static inline bool pd_envelope_is_big_endian(const pd_envelope *envelope) {
    return !(envelope->header & PD_EVENTHEADER_LITTLE_ENDIAN);
}

/* NULL, or what is wrong. */
PD_HOT_INLINE const char *pd_envelope_read(pd_bytes raw, uint32_t header_at, pd_envelope *out) {
    enum { HEADER_SIZE = 8, UNKNOWN_FLAGS = 0xf8, METADATA = 1, ACTIVITY = 2, CHAINED = 0x8000 };
    if (raw.size < HEADER_SIZE || raw.size - HEADER_SIZE < header_at) {
        return "it ends inside its header";
    }
    *out = (pd_envelope){.header = pd_load_u64(raw.data + header_at, false)};
    if (out->header & UNKNOWN_FLAGS) return "its header has unknown flags";
    bool swap = pd_envelope_is_big_endian(out);
    uint32_t at = header_at + HEADER_SIZE;
    for (bool more = out->header & PD_EVENTHEADER_EXTENDED; more;) {
        /* Where these four bytes are missing they come from the padding, and the check fails. */
        uint32_t size = pd_load_u16(raw.data + at, swap);
        uint32_t kind = pd_load_u16(raw.data + at + 2, swap);
        if (4 + size > raw.size - at) return "it ends inside a header extension";
        at += 4;
        more = kind & CHAINED;
        kind &= CHAINED - 1;
        if (kind == METADATA && !out->metadata_at) {
            out->metadata_at = at;
            out->metadata_size = size;
        } else if (kind == ACTIVITY && !out->activity_at && (size == 16 || size == 32)) {
            out->activity_at = at;
            out->activity_size = size;
        } else if (kind <= ACTIVITY) {
            return "a header extension is invalid or repeated";
        }
        at += size;
    }
    out->payload_at = at;
    return NULL;
}

#endif
