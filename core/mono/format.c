#include "mono/format.h"

#include "base/document.h"
#include "mono/event.h"

/* The log has no magic number, but always starts with Intro. An MLPD log is recognized too, so that
 * it can be refused by name. */
static bool recognizes(pd_bytes start) {
    if (pd_bytes_start_with(start, PD_LITERAL("\x01ZPM"))) return true;
    pd_cursor cursor = pd_cursor_over(start, false);
    bool is_intro = pd_take_u16(&cursor) == PD_MONO_BLOCK_INTRO;
    pd_skip(&cursor, PD_MONO_HEADER_SIZE - sizeof(uint16_t));
    return is_intro && pd_take_varint(&cursor) == 1 &&
           pd_bytes_equal(pd_take_string(&cursor), PD_LITERAL("mono"));
}

static bool restore(pd_trace *trace, pd_bytes bytes, uint64_t time, pd_event *event) {
    const pd_mono *log = trace->state;
    pd_mono_record record;
    if (bytes.size < sizeof record) return false;
    memcpy(&record, bytes.data, sizeof record);
    if (record.kind >= PD_MONO_KIND_COUNT || record.block_chain >= log->block_chains.count ||
        record.stack >= log->stacks.nodes.count ||
        pd_mono_value_count(bytes) < log->shapes[record.kind].value_count) {
        return false;
    }
    pd_mono_make_event(log, &record, bytes, time, pd_mono_subject(log, &record), event);
    return true;
}

static void describe_bits(pd_buffer *doc, const char *key, uint64_t bits, const char *const *names,
                          size_t count) {
    pd_doc_begin_array(doc, key);
    for (size_t bit = 0; bit < count; bit++) {
        if (bits >> bit & 1 && names[bit]) pd_doc_string(doc, NULL, names[bit]);
    }
    pd_doc_end_array(doc);
}

static void describe(pd_trace *trace, pd_buffer *doc) {
    static const char *const flags[] = {
        "appdomains",  "assemblies",  "modules",      "classes",     "jit",           "inlining",
        "exceptions",  "allocations", "gc",           "threads",     "remoting",      "transitions",
        "enter_leave", "coverage",    "ins_coverage", "statistical", "method_events", "monitors"};
    static const char *const directives[] = {
        NULL,       "allocation_callers", "allocation_stacks", "allocation_ids",
        "load_ids", "class_assemblies",   "method_wrappers"};
    const pd_mono *log = trace->state;
    describe_bits(doc, "profilerFlags", log->flags, flags, PD_COUNT(flags));
    describe_bits(doc, "directives", log->directives, directives, PD_COUNT(directives));
    pd_doc_number(doc, "counterFrequency", (int64_t)((1000000000ULL << 32) / log->tick_length));
}

static void describe_type(pd_trace *trace, const pd_event_type *type, pd_buffer *doc) {
    (void)trace, (void)type, (void)doc;
}

static void close_log(pd_trace *trace) {
    pd_mono *log = trace->state;
    if (!log) return;
    pd_mono_free_opening(log);
    pd_array_free(&log->blocks);
    pd_array_free(&log->block_chains);
    pd_array_free(&log->classes);
    pd_array_free(&log->methods);
    pd_array_free(&log->queued_calls);
    pd_names_free(&log->names);
    pd_mono_stacks_free(&log->stacks);
    free(log);
}

const pd_format pd_mono_format = {
    .name = "mono",
    .recognizes = recognizes,
    .open = pd_mono_open,
    .new_reader = pd_mono_new_reader,
    .restore = restore,
    .resolve_stack = pd_mono_resolve_stack,
    .describe = describe,
    .describe_type = describe_type,
    .close = close_log,
};
