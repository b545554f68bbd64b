/* What the parts of the script output share. */
#ifndef PD_OUTPUT_SCRIPT_STATE_H
#define PD_OUTPUT_SCRIPT_STATE_H

#include "base/names.h"
#include "base/recent.h"
#include "model/readings.h"
#include "output/script/script.h"

enum {
    PD_SCRIPT_FIELDS_BEFORE_IP = PD_SCRIPT_IREGS - PD_SCRIPT_ADDR,
    PD_SCRIPT_FIELDS_AFTER_IP = 2 * PD_SCRIPT_CODE_PAGE_SIZE - PD_SCRIPT_IREGS,
    PD_SCRIPT_DETAIL_COUNT = 12,
};

typedef struct {
    bool is_given;
    bool drops_defaults;
    uint32_t added;
    uint32_t removed;
    bool is_settled;
    uint32_t fields; /* Once settled. */
} pd_script_group;

typedef struct pd_script_record pd_script_record;
typedef struct pd_script_count pd_script_count;

/* How the events of one shape are written. */
typedef struct {
    bool is_planned;
    bool may_have_stack; /* A frame on each line, and so no padding before the thread's name. */
    uint32_t fields;
    pd_bytes name_column;
    int8_t detail_positions[PD_SCRIPT_DETAIL_COUNT]; /* In the type's `details`, or -1. */
    const pd_script_record *record;                  /* For a record that is shown. */
} pd_script_plan;

typedef struct {
    uint64_t from;
    uint64_t to;
} pd_script_range;

typedef struct {
    uint64_t origin; /* What --reltime and --deltatime count from; 0 before the first line. */
    uint64_t second; /* In nanoseconds: the one that `text` holds. */
    uint8_t text[PD_PADDING];
    size_t size;
} pd_script_clock;

struct pd_script {
    pd_sink sink;
    pd_trace *trace;
    const pd_script_source *perf; /* NULL for a format that is not perf's. */
    pd_job *job;
    uint32_t flags;
    uint32_t max_stack;
    pd_script_group groups[PD_SCRIPT_GROUP_COUNT];
    PD_ARRAY(pd_script_range) ranges;
    pd_filter *record_filter;
    pd_names binaries;
    pd_names symbols;
    pd_map verdicts; /* Whether each pd_symbol that was met is among `symbols`. */
    pd_buffer scratch;

    pd_arena arena; /* Its `failed` stands for every allocation here. */
    PD_ARRAY(pd_script_plan) plans;
    bool has_name_width;
    size_t name_width;
    size_t data_source_width;
    uint64_t kept_count; /* How many events have left something behind for later lines. */
    pd_script_clock clock;
    pd_stack stack;
    pd_recent lines; /* The text of frames. */
    pd_map cgroups;  /* To an index of `cgroup_paths`, plus one. */
    PD_ARRAY(pd_bytes) cgroup_paths;

    /* The counters of the event in hand that are still to be written, each with its change. */
    PD_ARRAY(pd_counter) counters;
    size_t next_counter;
    pd_readings readings;

    /* Of `perf stat record`: the readings of the round in hand, and the threads that it counts. */
    PD_ARRAY(pd_script_count) counts;
    PD_ARRAY(int32_t) counted_threads;
    bool has_count_titles;
};

/* Only for a recording of perf's. */
static inline pd_event_settings pd_script_settings(const pd_script *script, size_t type_index) {
    return script->perf->settings_of(script->trace->types.items[type_index]);
}

/* fields.c. Each fails the job where a field was asked for that was not recorded. */
bool pd_script_check_fields(pd_script *script);
void pd_script_plan_fields(pd_script *script, const pd_event_type *type, pd_script_plan *plan);

/* line.c. The first writes the columns up to the time. The second gives any step of the format's
 * `resolve_stack`, after which what it wrote is to be dropped. */
void pd_script_add_start(pd_script *script, const pd_event *event, uint32_t fields, bool pads_comm);
pd_step pd_script_add_sample(pd_script *script, const pd_script_plan *plan, const pd_event *event,
                             uint64_t period, bool is_own_counter);

/* frames.c. The event's address, or with `whole_stack` a line for each frame. */
pd_step pd_script_add_frames(pd_script *script, const pd_event *event, uint32_t fields,
                             bool whole_stack);
/* The symbol and binary at another address of the event's process, as far as `fields` asks. */
pd_step pd_script_add_place(pd_script *script, const pd_event *event, uint64_t address,
                            uint32_t fields, bool starts_with_space);

/* The frame of the event's own address, which is empty if it has none. */
pd_step pd_script_find_own_frame(pd_script *script, const pd_event *event, pd_frame *frame);

/* choice.c. It steps as the format's `resolve_stack` does. */
pd_step pd_script_check_code(pd_script *script, const pd_event *event, bool *is_chosen);

/* details.c. The second writes those of `wanted`, which come from the type's `details`. */
void pd_script_plan_details(const pd_script *script, const pd_event_type *type,
                            pd_script_plan *plan);
pd_step pd_script_add_details(pd_script *script, const pd_event *event, uint32_t wanted,
                              uint32_t fields);

/* data_source.c */
void pd_script_add_data_source(pd_script *script, uint64_t source);

/* records.c. NULL for a record that the options have no use for. */
const pd_script_record *pd_script_find_record(const pd_script *script, const pd_shape *shape);
void pd_script_add_record(pd_script *script, const pd_script_record *record, const pd_event *event);

#endif
