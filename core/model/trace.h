/* An open recording, and what a file format implements to be one. */
#ifndef PD_MODEL_TRACE_H
#define PD_MODEL_TRACE_H

#include "base/task.h"
#include "model/event.h"
#include "model/event_settings.h"
#include "model/places.h"
#include "model/stack.h"

typedef struct {
    bool has_id;
    bool has_offset;
    int32_t id; /* A Linux clockid_t. */
    /* One moment on both clocks, in nanoseconds. */
    uint64_t wall_reading;
    uint64_t clock_reading;
} pd_clock;

/* Tells a recording from others, and is known as soon as it is open. The kernel gives each event an
 * id that no other has until the next boot. */
typedef struct {
    uint64_t first_id;  /* The lowest of its events' ids; 0 when it has none. */
    uint64_t data_size; /* That of its records; 0 for a pipe, and for a file that was cut. */
} pd_recording_mark;

static inline bool pd_may_be_same_recording(pd_recording_mark a, pd_recording_mark b) {
    return a.first_id == b.first_id && (a.data_size == b.data_size || !a.data_size || !b.data_size);
}

/* The times of the first and last sample. */
typedef struct {
    bool has_start;
    uint64_t start;
    uint64_t end;
} pd_time_span;

typedef struct {
    bool file_order;
    bool all_records; /* Read every record, and not only the samples. */
    /* A sample may come as an outline: see PD_OUTLINE_FLAGS. Its bytes then need not be kept. */
    bool ignores_payload;
    bool may_fold; /* Samples that are alike may come as one: see PD_IS_FOLDED. */
} pd_read_options;

/* One pass over the events. A format embeds this as the first member of its own state. */
typedef struct pd_reader pd_reader;
struct pd_reader {
    /* Returns PD_STEP_CONTINUE with `*count` events, which may be none. Otherwise it returns a
     * request made through `task`, the end, or a failure. */
    pd_step (*next)(pd_reader *reader, pd_event *events, size_t capacity, size_t *count);
    void (*free)(pd_reader *reader);
    pd_task *task;
    pd_warnings *warnings; /* Those of this pass alone. */
    /* A format may divide a pass into stripes of events, whose numbers rise from 0 and may skip.
     * They are the same in each pass over a seekable file with the same options. The call that
     * changes `stripe` gives no events, so that the caller can decide whether it wants them. */
    uint32_t stripe;
    uint32_t stripe_size; /* About how many bytes of records a stripe has; 0 for a single one. */
    /* The reader may pass over the events of earlier stripes. It still notes their threads and
     * maps. */
    uint32_t first_wanted_stripe;
};

/* What the text of `perf script` needs from a recording that perf made, beyond its events. */
typedef struct {
    pd_event_settings (*settings_of)(const pd_event_type *type);
    /* NULL when no event has this id. */
    const pd_event_type *(*type_of_id)(const pd_trace *trace, uint64_t id);
    /* NULL when it is unknown. */
    const pd_name *(*thread_name)(pd_trace *trace, int32_t tid, uint64_t time);
    /* Adds the header, from the line after `captured on` to its end: see model/script_text.h. */
    void (*add_header)(pd_trace *trace, bool with_topology, pd_buffer *out);
} pd_script_source;

typedef struct {
    const char *name;
    /* Whether a file that starts with these bytes has this format. `start` is its first
     * PD_START_SIZE bytes. */
    bool (*recognizes)(pd_bytes start);
    /* Is called until it returns PD_STEP_END, by which time it has set the types, the clock and
     * `state`. */
    pd_step (*open)(pd_trace *trace, pd_task *task);
    /* The caller sets `task` and `warnings`. NULL when out of memory. */
    pd_reader *(*new_reader)(pd_trace *trace, pd_read_options options);
    /* Makes an event again from a padded copy of its `record`, and its `time`. */
    bool (*restore)(pd_trace *trace, pd_bytes record, uint64_t time, pd_event *event);
    /* Optional. Sets the places, if every sample of the type has its values at the same ones. */
    void (*find_places)(const pd_event_type *type, pd_record_places *places);
    /* Replaces `stack`'s frames; an event with an address but no chain has one frame. Gives
     * PD_STEP_CONTINUE; PD_STEP_NEED_SYMBOLS, to be called again after the host has looked; or
     * PD_STEP_FAILED when out of memory. */
    pd_step (*resolve_stack)(pd_trace *trace, const pd_event *event, pd_stack *stack);
    /* Whether a record other than a sample may have a field of this name. It is NULL unless the
     * format makes the shapes of such records only as it meets them. */
    bool (*is_record_field)(pd_bytes name);
    /* Add members to the documents of `trace.info` and of one of `trace.eventTypes`. */
    void (*describe)(pd_trace *trace, pd_buffer *doc);
    void (*describe_type)(pd_trace *trace, const pd_event_type *type, pd_buffer *doc);
    const pd_script_source *script_source; /* NULL for a format that is not perf's. */
    /* Frees `state`, after a failed `open` too. */
    void (*close)(pd_trace *trace);
} pd_format;

enum { PD_START_SIZE = 16, PD_MAX_SHAPES = 1 << 18 };

struct pd_trace {
    const pd_format *format;
    void *state;
    uint8_t start[PD_START_SIZE]; /* What `recognizes` saw. */
    uint32_t start_size;          /* Less than PD_START_SIZE in a shorter file. */
    uint32_t part_count;
    uint64_t size; /* The size of part 0 when it was opened; 0 for a stream. */
    /* If not, it is a stream. A stream has one pass, which starts at offset 0 again after
     * `open`. */
    bool is_seekable;
    bool is_quick_to_read; /* A second read of the same bytes costs little more than a copy. */
    bool has_wide_tids;    /* Thread ids need more than 32 bits. */
    bool omits_inlines;    /* The stacks that queries see have no frames for inlined calls. */
    pd_arena arena;
    pd_names names; /* The names of threads. */
    PD_ARRAY(pd_event_type *) types;
    PD_ARRAY(pd_shape *) shapes;
    pd_clock clock;
    pd_recording_mark mark;
    pd_time_span span;          /* Known only if a pass needed it: see the sink's `wants_span`. */
    pd_bytes arch;              /* As `uname -m` gives it; empty when unknown. */
    pd_warnings warnings;       /* The warnings of `open`, and the largest counts of any pass. */
    struct pd_machine *machine; /* Maps and symbols; NULL for a format that has none. */
    pd_kernel_namer *kernel_namer;              /* NULL until the user brings kernel symbols. */
    struct pd_labelled_shapes *labelled_shapes; /* NULL until an output asks for labels. */
    uint32_t stripe_size; /* For tests. If not 0, the size of every stripe and segment. */
    pd_bytes relayed;     /* Holds the records of the events that another thread has unwound. */
    uint64_t kept_size;   /* Bytes written to PD_PART_KEPT. */
};

/* Each adds an item and sets its index. The item must live as long as the trace. They return false
 * when out of memory, or past PD_MAX_SHAPES. */
bool pd_trace_add_type(pd_trace *trace, pd_event_type *type);
bool pd_trace_add_shape(pd_trace *trace, pd_shape *shape);

/* As pd_format's `restore`. */
static inline bool pd_trace_restore(pd_trace *trace, pd_bytes record, uint64_t time,
                                    pd_event *event) {
    return trace->format->restore(trace, record, time, event);
}

/* Counts a failure of `decode` among the pass's warnings. False when it was lack of memory. */
bool pd_report_malformed(pd_warnings *warnings, const pd_event *event, const char *fault);

#endif
