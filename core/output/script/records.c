/* The lines of records that are not samples, as in perf's util/event.c. */
#include "output/script/records.h"
#include "base/inert.h"

#include <inttypes.h>

struct pd_script_record {
    const char *kind;
    const char *label;
    uint32_t flag;
    void (*add)(const pd_script_decoded *record);
    /* Called whether or not the record is shown. */
    void (*note)(const pd_script_decoded *record);
};

pd_value pd_script_field(const pd_script_decoded *record, const char *name) {
    int position = pd_schema_find(record->schema, pd_bytes_of(name));
    return position < 0 ? (pd_value){0} : *pd_schema_value(record->schema, position, record->tape);
}

static bool has_field(const pd_script_decoded *record, const char *name) {
    return pd_schema_find(record->schema, pd_bytes_of(name)) >= 0;
}

static int id(const pd_script_decoded *record, const char *name) {
    return (int)pd_script_field(record, name).i;
}

static void add_comm(const pd_script_decoded *record) {
    pd_buffer_add_text(record->out, pd_script_field(record, "exec").u ? " exec: " : ": ");
    pd_buffer_add_inert(record->out, pd_script_field(record, "comm").bytes);
    pd_buffer_printf(record->out, ":%d/%d", id(record, "pid"), id(record, "tid"));
}

static void add_task(const pd_script_decoded *record) {
    pd_buffer_printf(record->out, "(%d:%d):(%d:%d)", id(record, "pid"), id(record, "tid"),
                     id(record, "ppid"), id(record, "ptid"));
}

static void add_mapping(const pd_script_decoded *record) {
    pd_buffer *out = record->out;
    pd_buffer_printf(out, " %d/%d: [%#" PRIx64 "(%#" PRIx64 ") @ %#" PRIx64, id(record, "pid"),
                     id(record, "tid"), pd_script_field(record, "addr").u,
                     pd_script_field(record, "len").u, pd_script_field(record, "pgoff").u);
    if (has_field(record, "build_id")) {
        pd_buffer_printf(out, " <%.*s>", PD_BYTES_ARGS(pd_script_field(record, "build_id").bytes));
    } else if (has_field(record, "maj")) {
        pd_buffer_printf(out, " %02" PRIx64 ":%02" PRIx64 " %" PRIu64 " %" PRIu64,
                         pd_script_field(record, "maj").u, pd_script_field(record, "min").u,
                         pd_script_field(record, "ino").u,
                         pd_script_field(record, "ino_generation").u);
    }
    if (has_field(record, "prot")) {
        uint64_t access = pd_script_field(record, "prot").u;
        pd_buffer_printf(out, "]: %c%c%c%c ", access & 1 ? 'r' : '-', access & 2 ? 'w' : '-',
                         access & 4 ? 'x' : '-',
                         pd_script_field(record, "flags").u & 1 ? 's' : 'p');
    } else {
        pd_buffer_add_text(out, pd_script_field(record, "data").u ? "]: r " : "]: x ");
    }
    pd_buffer_add_inert(out, pd_script_field(record, "filename").bytes);
}

static void add_switch(const pd_script_decoded *record) {
    const char *leaving = pd_script_field(record, "preempt").u ? " OUT preempt" : " OUT        ";
    pd_buffer_add_text(record->out, pd_script_field(record, "out").u ? leaving : " IN         ");
}

static void add_cpu_switch(const pd_script_decoded *record) {
    add_switch(record);
    pd_buffer_printf(record->out, "  %s pid/tid: %5d/%-5d",
                     pd_script_field(record, "out").u ? "next" : "prev",
                     id(record, "next_prev_pid"), id(record, "next_prev_tid"));
}

static void add_lost(const pd_script_decoded *record) {
    pd_buffer_printf(record->out, " lost %" PRIu64, pd_script_field(record, "lost").u);
}

static void add_namespaces(const pd_script_decoded *record) {
    static const char *const names[] = {"net", "uts", "ipc", "pid", "user", "mnt", "cgroup"};
    int position = pd_schema_find(record->schema, PD_LITERAL("namespaces"));
    const pd_value *value = pd_schema_value(record->schema, position, record->tape);
    unsigned count = (unsigned)(value++)->u;
    pd_buffer_printf(record->out, " %d/%d - nr_namespaces: %u\n\t\t[", id(record, "pid"),
                     id(record, "tid"), count);
    for (unsigned i = 0; i < count; i++, value += 2) {
        if (i > 0) pd_buffer_add_text(record->out, i % 4 ? ", " : ", \n\t\t ");
        pd_buffer_printf(record->out, "%u/%s: %" PRIu64 "/%#" PRIx64, i,
                         i < PD_COUNT(names) ? names[i] : "UNKNOWN", value[0].u, value[1].u);
    }
    pd_buffer_add_byte(record->out, ']');
}

static void add_cgroup(const pd_script_decoded *record) {
    pd_buffer_printf(record->out, " cgroup: %" PRIu64 " ", pd_script_field(record, "id").u);
    pd_buffer_add_inert(record->out, pd_script_field(record, "path").bytes);
}

static void note_cgroup(const pd_script_decoded *record) {
    pd_script *script = record->script;
    pd_bytes path = pd_arena_copy(&script->arena, pd_script_field(record, "path").bytes);
    script->arena.failed |= !pd_array_push(&script->cgroup_paths, path) ||
                            !pd_map_set(&script->cgroups, pd_script_field(record, "id").u,
                                        (uint32_t)script->cgroup_paths.count);
}

static const pd_script_record records[] = {
    {"comm", "COMM", PD_SCRIPT_SHOW_TASKS, add_comm},
    {"fork", "FORK", PD_SCRIPT_SHOW_TASKS, add_task},
    {"exit", "EXIT", PD_SCRIPT_SHOW_TASKS, add_task},
    {"mmap", "MMAP", PD_SCRIPT_SHOW_MMAPS, add_mapping},
    {"mmap2", "MMAP2", PD_SCRIPT_SHOW_MMAPS, add_mapping},
    {"switch", "SWITCH", PD_SCRIPT_SHOW_SWITCHES, add_switch},
    {"switch_cpu_wide", "SWITCH_CPU_WIDE", PD_SCRIPT_SHOW_SWITCHES, add_cpu_switch},
    {"lost", "LOST", PD_SCRIPT_SHOW_LOST, add_lost},
    {"namespaces", "NAMESPACES", PD_SCRIPT_SHOW_NAMESPACES, add_namespaces},
    {"cgroup", "CGROUP", PD_SCRIPT_SHOW_CGROUPS, add_cgroup, note_cgroup},
    {"thread_map", .note = pd_script_note_threads},
    {"stat", .note = pd_script_note_count},
    {"stat_round", .note = pd_script_add_counts},
};

const pd_script_record *pd_script_find_record(const pd_script *script, const pd_shape *shape) {
    for (size_t i = 0; script->perf && i < PD_COUNT(records); i++) {
        if (strcmp(records[i].kind, shape->kind) != 0) continue;
        return script->flags & records[i].flag || records[i].note ? &records[i] : NULL;
    }
    return NULL;
}

/* The line names the thread that the record is about, beside the ids of the one that caused it. */
static void add_start(pd_script *script, const pd_script_decoded *record, pd_event event) {
    if (script->trace->types.count == 0) return;
    const pd_event_type *type = script->perf->type_of_id(script->trace, event.id);
    pd_script_plan plan = {0};
    pd_script_plan_fields(script, type ? type : script->trace->types.items[0], &plan);
    if (has_field(record, "tid")) {
        /* A new thread has its parent's name, though it may be renamed at the same time. */
        int tid = id(record, strcmp(event.shape->kind, "fork") == 0 ? "ptid" : "tid");
        event.comm = script->perf->thread_name(script->trace, tid, event.time);
        if (!(event.flags & PD_HAS_TID)) {
            event.pid = id(record, "pid");
            event.tid = id(record, "tid");
        }
    }
    if (!(event.flags & PD_HAS_TIME)) event.time = pd_script_field(record, "time").u;
    pd_script_add_start(script, &event, plan.fields, !plan.may_have_stack);
}

void pd_script_add_record(pd_script *script, const pd_script_record *record,
                          const pd_event *event) {
    pd_job *job = script->job;
    const pd_schema *schema = event->shape->fields;
    pd_script_decoded values = {script, schema, pd_job_decode(job, schema, event, NULL), &job->out};
    if (!values.tape) return;
    if (record->note) record->note(&values);
    script->kept_count += record->note != NULL;
    bool is_filtered = script->record_filter && event->flags & PD_HAS_CPU &&
                       !pd_filter_accepts(script->record_filter, event, &job->task.error);
    if (is_filtered || !(script->flags & record->flag)) return;
    add_start(script, &values, *event);
    pd_buffer_add_text(&job->out, "PERF_RECORD_");
    pd_buffer_add_text(&job->out, record->label);
    record->add(&values);
    pd_buffer_add_byte(&job->out, '\n');
}
