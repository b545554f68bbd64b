/* One sample or other record, whatever the file's format. */
#ifndef PD_MODEL_EVENT_H
#define PD_MODEL_EVENT_H

#include "base/names.h"
#include "model/named_stack.h"
#include "model/shape.h"

/* An event's flags. */
enum {
    PD_HAS_TIME = 1 << 0,
    PD_HAS_CPU = 1 << 1,
    PD_HAS_PID = 1 << 2,
    PD_HAS_TID = 1 << 3,
    PD_HAS_ID = 1 << 4,
    PD_HAS_PERIOD = 1 << 5,
    PD_HAS_IP = 1 << 6,
    PD_HAS_CALLCHAIN = 1 << 7,
    PD_HAS_RAW = 1 << 8,
    PD_IS_SAMPLE = 1 << 9,
    PD_IS_SWAPPED = 1 << 10, /* Its bytes are big-endian. */
    /* It stands for `count` samples of one shape, thread, stack and subject. Its period is their
     * total, and all else is that of the first. A thread's last sample is never folded away. */
    PD_IS_FOLDED = 1 << 11,
};

/* An outline of a sample has at most these flags, with their members, its shape and its comm. It
 * has no position, no `misc` and no bytes. */
enum {
    PD_OUTLINE_FLAGS =
        PD_HAS_TIME | PD_HAS_CPU | PD_HAS_PID | PD_HAS_TID | PD_HAS_PERIOD | PD_IS_SAMPLE
};

/* Callchain entries of this value or more are not addresses. They are markers that say whose
 * addresses follow. */
#define PD_FIRST_CONTEXT_MARKER ((uint64_t)-4095)
#define PD_CONTEXT_KERNEL ((uint64_t)-128)
#define PD_CONTEXT_USER ((uint64_t)-512)
#define PD_CONTEXT_USER_DEFERRED ((uint64_t)-640)
#define PD_CONTEXT_GUEST_KERNEL ((uint64_t)-2176)

/* The CPU's mode, in the low bits of a record's `misc`. */
enum {
    PD_MODE_UNKNOWN = 0,
    PD_MODE_KERNEL = 1,
    PD_MODE_USER = 2,
    PD_MODE_GUEST_KERNEL = 4,
    PD_MODE_MASK = 7,
};

/* Bits of a SWITCH or SWITCH_CPU_WIDE record's `misc`. */
enum { PD_MISC_SWITCH_OUT = 1 << 13, PD_MISC_PREEMPTED = 1 << 14 };

/* The position of an event that cannot be read again from the source. */
#define PD_NO_POSITION UINT64_MAX
enum { PD_POSITION_PART_SHIFT = 48 };

/* An event's byte ranges are followed by PD_PADDING, and are valid until the reader's next call. A
 * member whose PD_HAS_ flag is clear is zero, except for `time`. */
struct pd_event {
    /* In nanoseconds. Even without PD_HAS_TIME, it is used to look up thread names and mappings. */
    uint64_t time;
    union {
        uint64_t id;
        uint64_t count; /* With PD_IS_FOLDED. */
    };
    uint64_t period;
    uint64_t ip;
    int64_t tid;
    uint64_t position; /* Where `record` is: part << PD_POSITION_PART_SHIFT | offset. */
    int32_t pid;
    int32_t cpu;
    uint16_t flags;
    uint16_t misc; /* perf's record header bits; the low three are the CPU's mode. */
    /* Events with the same nonzero key have equal stacks, so work on a stack can be cached by
     * it. */
    uint32_t stack_key;
    const pd_shape *shape;
    const pd_name *comm; /* In the trace's names; NULL when unknown. */
    /* The value of the type's `subject_field`, from one table that lives as long as the trace. */
    const pd_name *subject;
    pd_bytes record; /* Enough for the format's `restore` to make this event again. */
    pd_bytes raw;    /* Inside `record`. */
    pd_bytes chain;  /* Inside `record`: 64-bit words, innermost first, with markers. */
    /* Readers leave this alone. A pass sets it, for all its events, only if its filter or its sink
     * reads it. It is NULL for an event with no stack. */
    const pd_named_stack *named_stack;
};

/* `perf record --off-cpu` gives its closing totals made-up times near 2^64, so that they sort
 * last. */
static inline bool pd_is_true_time(uint64_t time) {
    return time < UINT64_MAX << 32;
}

static inline bool pd_event_has_true_time(const pd_event *event) {
    return event->flags & PD_HAS_TIME && pd_is_true_time(event->time);
}

/* How many samples it stands for. */
static inline uint64_t pd_event_count(const pd_event *event) {
    return event->flags & PD_IS_FOLDED ? event->count : 1;
}

static inline bool pd_event_swapped(const pd_event *event) {
    return event->flags & PD_IS_SWAPPED;
}

/* A copy of the event whose stack is just this address, in one of the CPU's modes. */
static inline pd_event pd_event_at_address(const pd_event *event, uint64_t address, unsigned mode) {
    pd_event alone = *event;
    alone.ip = address;
    alone.chain.size = 0;
    alone.flags = (uint16_t)((alone.flags | PD_HAS_IP) & ~PD_HAS_CALLCHAIN);
    alone.misc = (uint16_t)((alone.misc & ~PD_MODE_MASK) | mode);
    return alone;
}

static inline size_t pd_event_chain_length(const pd_event *event) {
    return event->chain.size / sizeof(uint64_t);
}

static inline uint64_t pd_event_chain_entry(const pd_event *event, size_t index) {
    return pd_load_u64(event->chain.data + index * sizeof(uint64_t), pd_event_swapped(event));
}

/* Writes the chain's addresses `stride` bytes apart, without its markers, and returns their end. */
static inline uint64_t *pd_event_addresses(const pd_event *event, uint64_t *at, size_t stride) {
    bool swap = pd_event_swapped(event);
    const uint8_t *from = event->chain.data;
    for (size_t left = pd_event_chain_length(event); left > 0; left--, from += sizeof *at) {
        uint64_t entry = *at = pd_load_u64(from, swap);
        at += entry < PD_FIRST_CONTEXT_MARKER ? stride / sizeof *at : 0;
    }
    return at;
}

static inline uint64_t pd_position_offset(uint64_t position) {
    if (position == PD_NO_POSITION) return UINT64_MAX;
    return position & (((uint64_t)1 << PD_POSITION_PART_SHIFT) - 1);
}

/* The event's offset in its file, for messages. */
static inline uint64_t pd_event_offset(const pd_event *event) {
    return pd_position_offset(event->position);
}

#endif
