#include "output/export/chrome.h"

#include "analysis/analysis.h"
#include "output/export/trace_events.h"
#include "output/json/event.h"

#include <stdio.h>

/* Slices on one row must nest, which a thread's states and its system calls do not. So a thread and
 * a CPU each have a row of every kind. These are made-up threads, with ids that Linux never gives.
 */
typedef enum { STATES_ROW, SPANS_ROW, LOSSES_ROW, ROW_KINDS } row_kind;

enum {
    CPUS_PID = 1 << 30,
    UNKNOWN_PID,
    FIRST_CPU_TID = CPUS_PID + 16,
    CPU_TIDS = 2 * PD_MAX_CPUS,
    FIRST_TRACK_PID = FIRST_CPU_TID + ROW_KINDS * CPU_TIDS,
    FIRST_THREAD_TID = FIRST_TRACK_PID + (1 << 20),
};

enum { EARLY_OUTPUT_SIZE = 1 << 20 };

typedef struct {
    const pd_thread_id *thread;
    bool has_row[ROW_KINDS];
    bool has_named_process;
} thread_use;

typedef struct {
    bool has_row[ROW_KINDS];
} cpu_use;

typedef struct {
    pd_sink sink;
    pd_analysis *analysis;
    pd_json_writer *args;
    PD_ARRAY(thread_use) threads;
    PD_ARRAY(cpu_use) cpus;           /* The first stands for PD_NO_CPU. */
    PD_ARRAY(const pd_name *) tracks; /* Each is a made-up process. */
    bool has_unknown_pid;
    bool has_cpus;
    pd_trace_events doc;
} chrome_sink;

static int64_t made_up_tid(const pd_thread_id *thread, row_kind kind) {
    return FIRST_THREAD_TID + (int64_t)thread->index * ROW_KINDS + kind;
}

PD_COLD void note_thread(chrome_sink *chrome, pd_buffer *out, const pd_thread_id *thread) {
    if (pd_array_cover(&chrome->threads, thread->index)) {
        chrome->threads.items[thread->index].thread = thread;
    } else {
        out->failed = true;
    }
}

PD_HOT_INLINE pd_entry_row own_row(chrome_sink *chrome, pd_buffer *out,
                                   const pd_thread_id *thread) {
    const pd_thread_id *leader = thread ? thread->leader : NULL;
    if (PD_UNLIKELY(!leader)) chrome->has_unknown_pid = true;
    if (!thread) return (pd_entry_row){UNKNOWN_PID, UNKNOWN_PID};
    if (thread->index >= chrome->threads.count || !chrome->threads.items[thread->index].thread) {
        note_thread(chrome, out, thread);
    }
    /* Exiting threads have no row of states, so their events can use that row's id. */
    int64_t tid = thread->tid == PD_EXITING_TID ? made_up_tid(thread, STATES_ROW) : thread->tid;
    return (pd_entry_row){leader ? leader->tid : UNKNOWN_PID, tid};
}

static pd_entry_row thread_row(chrome_sink *chrome, pd_buffer *out, const pd_thread_id *thread,
                               row_kind kind) {
    int64_t pid = own_row(chrome, out, thread).pid;
    if (!out->failed) chrome->threads.items[thread->index].has_row[kind] = true;
    return (pd_entry_row){pid, made_up_tid(thread, kind)};
}

static pd_entry_row cpu_row(chrome_sink *chrome, int32_t cpu, row_kind kind) {
    chrome->has_cpus = chrome->cpus.items[cpu + 1].has_row[kind] = true;
    return (pd_entry_row){CPUS_PID, FIRST_CPU_TID + (int64_t)kind * CPU_TIDS + cpu};
}

static pd_entry_row track_row(const pd_name *track) {
    return (pd_entry_row){FIRST_TRACK_PID + track->index, FIRST_TRACK_PID + track->index};
}

static pd_step write_samples(pd_sink *sink, pd_job *job, pd_event_run *events) {
    chrome_sink *chrome = (chrome_sink *)sink;
    pd_buffer *out = &job->out;
    while (events->next < events->end) {
        if (out->size >= EARLY_OUTPUT_SIZE) return PD_STEP_OUTPUT;
        const pd_event *event = events->next++;
        if (!pd_event_has_true_time(event)) {
            pd_warn(&job->warnings, "untimed-events", 1, PD_NO_OFFSET,
                    "Samples with no time are left out of the chrome export, which is a timeline.");
            continue;
        }
        pd_entry_row row = own_row(chrome, out, pd_analysis_thread_of(chrome->analysis, event));
        uint8_t *at = pd_begin_entry(&chrome->doc, out, 'i', row, event->shape->name);
        if (!at) break;
        at = pd_write_entry_time(&chrome->doc, at, event->time);
        pd_buffer_commit(out, PD_WRITE_LITERAL(at, ",\"cat\":\"sample\",\"s\":\"t\",\"args\":"));
        const char *fault = pd_json_write_event(chrome->args, event, out);
        if (fault == pd_values_out_of_memory ||
            (fault && !pd_analysis_decodes(chrome->analysis, event->shape))) {
            pd_job_report(job, event, fault);
        }
        pd_buffer_add_byte(out, '}');
    }
    return PD_STEP_CONTINUE;
}

/* Writes a slice up to the text of its category. NULL when out of memory. */
static uint8_t *begin_slice(chrome_sink *chrome, pd_buffer *out, pd_entry_row row,
                            pd_bytes padded_name, const pd_interval *interval) {
    uint8_t *at = pd_begin_entry(&chrome->doc, out, 'X', row, padded_name);
    if (!at) return NULL;
    at = PD_WRITE_LITERAL(pd_write_entry_time(&chrome->doc, at, interval->start), ",\"dur\":");
    return PD_WRITE_LITERAL(pd_write_microseconds(at, pd_interval_duration(interval)),
                            ",\"cat\":\"");
}

static void end_arguments(pd_buffer *out, uint8_t *at) {
    pd_buffer_commit(out, PD_WRITE_LITERAL(at, "}}"));
}

static void add_syscall(chrome_sink *chrome, pd_buffer *out, const pd_interval *call) {
    pd_entry_row row = own_row(chrome, out, call->thread);
    uint8_t *at = begin_slice(chrome, out, row, call->activity->name, call);
    if (!at) return;
    at = pd_write_signed(PD_WRITE_LITERAL(at, "syscall\",\"args\":{\"result\":\""), call->value);
    if (pd_errno_of(call->value)) {
        uint8_t room[PD_DIGITS_ROOM];
        at = pd_write_bytes(PD_WRITE_LITERAL(at, "\",\"error\":\""),
                            pd_syscall_error_name(pd_errno_of(call->value), room));
    }
    end_arguments(out, PD_WRITE_LITERAL(at, "\""));
}

static uint8_t *write_category(uint8_t *at, const pd_interval *span) {
    for (const char *letter = span->activity->category; *letter;) *at++ = (uint8_t)*letter++;
    return PD_WRITE_LITERAL(at, "\"");
}

static void add_nested_span(chrome_sink *chrome, pd_buffer *out, const pd_interval *span) {
    pd_entry_row row = span->is_of_cpu || !span->thread
                           ? cpu_row(chrome, span->cpu, SPANS_ROW)
                           : thread_row(chrome, out, span->thread, SPANS_ROW);
    uint8_t *at = begin_slice(chrome, out, row, span->activity->name, span);
    if (at) pd_buffer_commit(out, PD_WRITE_LITERAL(write_category(at, span), "}"));
}

/* Spans that may overlap without nesting are asynchronous pairs, which belong to a process. */
static void add_free_span(chrome_sink *chrome, pd_buffer *out, const pd_interval *span) {
    const pd_name *track = span->activity->track;
    pd_entry_row row = {CPUS_PID, CPUS_PID};
    if (track) {
        out->failed |= !pd_array_cover(&chrome->tracks, track->index);
        if (out->failed) return;
        row = track_row(chrome->tracks.items[track->index] = track);
    } else if (span->is_of_cpu) {
        chrome->has_cpus = true;
    } else {
        row = own_row(chrome, out, span->thread);
    }
    for (const char *phase = "be"; *phase; phase++) {
        uint8_t *at = pd_begin_entry(&chrome->doc, out, *phase, row, span->activity->name);
        if (!at) return;
        at = pd_write_entry_time(&chrome->doc, at, *phase == 'b' ? span->start : span->end);
        at = pd_write_hex(PD_WRITE_LITERAL(at, ",\"id\":\"0x"), (uint64_t)span->value + 1);
        at = write_category(PD_WRITE_LITERAL(at, "\",\"cat\":\""), span);
        if (*phase == 'b' && span->is_of_cpu) {
            at = pd_write_signed(PD_WRITE_LITERAL(at, ",\"args\":{\"cpu\":"), span->cpu);
            *at++ = '}';
        } else if (*phase == 'b' && track && span->thread) {
            at = pd_write_signed(PD_WRITE_LITERAL(at, ",\"args\":{\"tid\":"), span->thread->tid);
            *at++ = '}';
        }
        pd_buffer_commit(out, PD_WRITE_LITERAL(at, "}"));
    }
}

/* Copies the name of the interval's kind, to give it the padding that an entry's name needs. */
static pd_bytes padded_kind(uint8_t room[2 * PD_PADDING], const pd_interval *interval) {
    size_t size = 0;
    for (const char *name = pd_interval_kind_name(interval->kind); name[size]; size++) {
        room[size] = (uint8_t)name[size];
    }
    return (pd_bytes){room, size};
}

static void add_state(chrome_sink *chrome, pd_buffer *out, const pd_interval *state) {
    const pd_thread_id *thread = state->thread;
    uint8_t room[2 * PD_PADDING] = {0};
    pd_bytes name = padded_kind(room, state);
    uint8_t *at =
        begin_slice(chrome, out, thread_row(chrome, out, thread, STATES_ROW), name, state);
    if (!at) return;
    at = PD_WRITE_LITERAL(at, "state\",\"args\":{");
    bool has_cpu = state->kind == PD_RUNNING && state->cpu != PD_NO_CPU;
    if (has_cpu) at = pd_write_signed(PD_WRITE_LITERAL(at, "\"cpu\":"), state->cpu);
    if (state->is_wake_up && state->waker) {
        at = pd_write_signed(PD_WRITE_LITERAL(at, "\"waker\":"), state->waker->tid);
    }
    if (state->is_wake_up && state->interrupt) {
        at = PD_WRITE_LITERAL(at, "\"interrupt\":\"");
        at = pd_write_bytes(at, pd_bytes_of(pd_interrupt_name(state->interrupt)));
        *at++ = '"';
    }
    end_arguments(out, at);
    if (!has_cpu) return;
    at = begin_slice(chrome, out, cpu_row(chrome, state->cpu, STATES_ROW),
                     thread->comm ? thread->comm->text : name, state);
    if (!at) return;
    at = PD_WRITE_LITERAL(at, "cpu\",\"args\":{\"tid\":");
    end_arguments(out, pd_write_signed(at, thread->tid));
}

static void add_loss(chrome_sink *chrome, pd_buffer *out, const pd_interval *gap) {
    uint8_t room[2 * PD_PADDING] = {0};
    uint8_t *at = begin_slice(chrome, out, cpu_row(chrome, gap->cpu, LOSSES_ROW),
                              padded_kind(room, gap), gap);
    if (!at) return;
    at = PD_WRITE_LITERAL(at, "lost\",\"args\":{\"events\":");
    end_arguments(out, pd_write_signed(at, gap->value));
}

static bool write_interval(pd_sink *sink, pd_job *job, const pd_interval *interval) {
    chrome_sink *chrome = (chrome_sink *)sink;
    if (!pd_array_cover(&chrome->cpus, (size_t)interval->cpu + 1)) return false;
    switch (interval->kind) {
    case PD_SYSCALL:
        add_syscall(chrome, &job->out, interval);
        break;
    case PD_SPAN:
        (interval->activity->nests ? add_nested_span : add_free_span)(chrome, &job->out, interval);
        break;
    case PD_LOST:
        add_loss(chrome, &job->out, interval);
        break;
    default:
        add_state(chrome, &job->out, interval);
    }
    return true;
}

static void name_thread(chrome_sink *chrome, pd_buffer *out, thread_use use) {
    static const char *const kinds[ROW_KINDS] = {"states", "spans", "losses"};
    const pd_thread_id *thread = use.thread;
    const pd_thread_id *leader = thread->leader;
    pd_entry_row row = own_row(chrome, out, thread);
    out->failed |= leader && !pd_array_cover(&chrome->threads, leader->index);
    if (out->failed) return;
    if (leader && leader->comm && !chrome->threads.items[leader->index].has_named_process) {
        chrome->threads.items[leader->index].has_named_process = true;
        pd_name_row(&chrome->doc, out, true, (pd_entry_row){row.pid, row.pid}, leader->comm, "");
    }
    bool is_exiting = thread->tid == PD_EXITING_TID;
    if (thread->comm || is_exiting) {
        pd_name_row(&chrome->doc, out, false, row, thread->comm,
                    is_exiting ? "exiting threads" : "");
    }
    for (row_kind kind = 0; kind < ROW_KINDS; kind++) {
        if (!use.has_row[kind]) continue;
        char rest[2 * PD_DIGITS_ROOM];
        snprintf(rest, sizeof rest, " %lld %s", (long long)thread->tid, kinds[kind]);
        row.tid = made_up_tid(thread, kind);
        pd_name_row(&chrome->doc, out, false, row, thread->comm, rest);
    }
}

static void name_cpu(chrome_sink *chrome, pd_buffer *out, int32_t cpu) {
    static const char *const words[ROW_KINDS][2] = {
        {"CPU"}, {"Interrupts on CPU", "Spans"}, {"Lost on CPU", "Lost"}};
    for (row_kind kind = 0; kind < ROW_KINDS; kind++) {
        if (!chrome->cpus.items[cpu + 1].has_row[kind]) continue;
        char name[2 * PD_DIGITS_ROOM];
        snprintf(name, sizeof name, "%s %d", words[kind][0], cpu);
        pd_name_row(&chrome->doc, out, false, cpu_row(chrome, cpu, kind), NULL,
                    cpu == PD_NO_CPU ? words[kind][1] : name);
    }
}

static pd_step finish(pd_sink *sink, pd_job *job, bool at_end) {
    chrome_sink *chrome = (chrome_sink *)sink;
    pd_trace_events *doc = &chrome->doc;
    pd_buffer *out = &job->out;
    if (!at_end) return PD_STEP_CONTINUE;
    for (size_t i = 0; i < chrome->threads.count; i++) {
        if (chrome->threads.items[i].thread) name_thread(chrome, out, chrome->threads.items[i]);
    }
    for (size_t i = 0; i < chrome->cpus.count; i++) name_cpu(chrome, out, (int32_t)i - 1);
    for (size_t i = 0; i < chrome->tracks.count; i++) {
        const pd_name *track = chrome->tracks.items[i];
        if (track) pd_name_row(doc, out, true, track_row(track), track, "");
    }
    if (chrome->has_cpus) {
        pd_name_row(doc, out, true, (pd_entry_row){CPUS_PID, CPUS_PID}, NULL, "CPUs");
    }
    if (chrome->has_unknown_pid) {
        pd_name_row(doc, out, true, (pd_entry_row){UNKNOWN_PID, UNKNOWN_PID}, NULL, "Threads");
    }
    pd_end_trace_events(doc, out);
    return PD_STEP_CONTINUE;
}

static void free_sink(pd_sink *sink) {
    chrome_sink *chrome = (chrome_sink *)sink;
    pd_analysis_free(chrome->analysis);
    pd_json_writer_free(chrome->args);
    pd_array_free(&chrome->threads);
    pd_array_free(&chrome->cpus);
    pd_array_free(&chrome->tracks);
    free(chrome);
}

pd_task *pd_chrome_job(pd_trace *trace, const pd_query *query, pd_bytes pairs) {
    const pd_json_options args = {
        .meta =
            PD_META_CPU | PD_META_IP | PD_META_PERIOD | PD_META_ACTIVITY | PD_META_RELATED_ACTIVITY,
        .json = (PD_JSON_DEFAULT & ~PD_JSON_FIELD_TAG) | PD_JSON_UNSAFE_INT_AS_STRING,
    };
    chrome_sink *chrome = calloc(1, sizeof *chrome);
    if (!chrome) return NULL;
    chrome->sink = (pd_sink){.write = write_samples, .flush = finish, .free = free_sink};
    chrome->analysis = pd_analysis_new(trace, 0);
    chrome->args = pd_json_writer_new(args, trace);
    if (chrome->analysis && chrome->args) {
        pd_analysis_skip_results(chrome->analysis);
        pd_analysis_choose_pairs(chrome->analysis, pairs);
        return pd_analysis_job(chrome->analysis, query, &chrome->sink, write_interval);
    }
    free_sink(&chrome->sink);
    return NULL;
}
