/* One pass: a job whose sink lends each run of events to the caller, without copying it. */
#include "native/reader.h"

#include "native/symbols.h"

#include <locale.h>

#define SAME_FLAG(name) ((int)PERF_DATA_HAS_##name == (int)PD_HAS_##name)
_Static_assert(SAME_FLAG(TIME) && SAME_FLAG(CPU) && SAME_FLAG(PID) && SAME_FLAG(TID) &&
                   SAME_FLAG(ID) && SAME_FLAG(PERIOD) && SAME_FLAG(IP) && SAME_FLAG(CALLCHAIN) &&
                   SAME_FLAG(RAW),
               "the public flags are the core's");
enum { PUBLIC_FLAGS = 2 * PERF_DATA_HAS_RAW - 1 };

typedef struct {
    pd_sink base;
    pd_event_run *run;
} lending_sink;

static pd_step lend_events(pd_sink *sink, pd_job *job, pd_event_run *events) {
    *((lending_sink *)sink)->run = *events;
    events->next = events->end;
    /* A job returns to its host only when it has some output. */
    pd_buffer_add_byte(&job->out, 0);
    return PD_STEP_OUTPUT;
}

static void free_sink(pd_sink *sink) {
    free(sink);
}

static pd_sink *new_sink(pd_event_run *run, bool wants_records) {
    lending_sink *sink = malloc(sizeof *sink);
    if (!sink) return NULL;
    *sink = (lending_sink){
        {.write = lend_events, .free = free_sink, .wants_records = wants_records}, run};
    return &sink->base;
}

static void set_globs(pd_query_list *list, perf_data_globs globs) {
    list->is_given = globs.items != NULL;
    for (size_t i = 0; globs.items && i < globs.count; i++) {
        pd_buffer_add(&list->items, globs.items[i], strlen(globs.items[i]) + 1);
    }
}

static void set_numbers(pd_query *query, pd_query_key key, perf_data_numbers numbers) {
    pd_bytes bytes = {(const uint8_t *)numbers.items, numbers.count * sizeof *numbers.items};
    if (numbers.items) pd_query_set_list(query, key, bytes);
}

static pd_query query_of(const perf_data_query *given) {
    pd_query query = {.file_order = given->file_order};
    if (given->where) pd_buffer_add_text(&query.where, given->where);
    set_globs(&query.lists[PD_QUERY_NAME], given->names);
    set_globs(&query.lists[PD_QUERY_COMM], given->comms);
    set_numbers(&query, PD_QUERY_PID, given->pids);
    set_numbers(&query, PD_QUERY_TID, given->tids);
    set_numbers(&query, PD_QUERY_CPU, given->cpus);
    if (given->from || given->to) {
        pd_query_time from = {given->from, given->times_are_relative && given->from};
        pd_query_time to = {given->to, given->times_are_relative};
        pd_query_set_range(&query, from, given->to ? to : (pd_query_time){UINT64_MAX});
    }
    return query;
}

/* The core reads the numbers of `where` with strtod(), which must not take the program's locale. */
static pd_job *new_job(perf_data_reader *reader, const perf_data_query *given) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return NULL;
    locale_t programs = uselocale(plain);
    pd_query query = query_of(given);
    pd_task *job =
        pd_job_new(reader->recording->trace, &query, new_sink(&reader->run, given->all_records));
    pd_query_free(&query);
    uselocale(programs);
    freelocale(plain);
    return (pd_job *)job;
}

static bool start(perf_data_reader *reader, const perf_data_query *query, pd_problem *error) {
    perf_data *recording = reader->recording;
    reader->inputs = (pd_task_inputs){recording->parts.items, &recording->kept};
    reader->job = new_job(reader, query);
    if (!reader->job || !pd_array_push(&recording->readers, reader)) {
        return pd_fail_out_of_memory(error);
    }
    *error = reader->job->task.error;
    if (error->code) return false;
    pd_input *first = recording->parts.items;
    if (first->kind == PD_INPUT_STREAM && first->has_begun_pass) {
        return pd_fail(error, "already-read", PD_NO_OFFSET,
                       "A pipe can be read only once. To read it again, save it as a file.");
    }
    first->has_begun_pass = true;
    return true;
}

perf_data_reader *perf_data_read(perf_data *recording, const perf_data_query *query,
                                 perf_data_problem *error) {
    static const perf_data_query everything;
    pd_problem problem = {0};
    perf_data_reader *reader = calloc(1, sizeof *reader);
    if (reader) reader->recording = recording;
    if (reader ? start(reader, query ? query : &everything, &problem)
               : pd_fail_out_of_memory(&problem)) {
        return reader;
    }
    pd_give_problem(error, &problem);
    perf_data_reader_close(reader);
    return NULL;
}

void pd_fail_reader(perf_data_reader *reader, const pd_problem *error) {
    if (!reader->error.code) pd_give_problem(&reader->error, error);
    reader->run.next = reader->run.end;
}

void pd_reader_out_of_memory(perf_data_reader *reader) {
    pd_problem error = {0};
    pd_fail_out_of_memory(&error);
    pd_fail_reader(reader, &error);
}

static void end_pass(perf_data_reader *reader) {
    pd_free_task((pd_task *)reader->job);
    pd_input_close(&reader->inputs.spill);
    reader->job = NULL;
}

PD_COLD bool borrow_run(perf_data_reader *reader) {
    if (reader->job && !reader->error.code) {
        pd_task *task = &reader->job->task;
        pd_step step;
        do {
            step = pd_run_task(task, &reader->inputs);
        } while (step == PD_STEP_NEED_SYMBOLS &&
                 pd_supply_symbols(reader->recording, &task->error));
        if (step == PD_STEP_OUTPUT) return true;
        if (step != PD_STEP_END) pd_fail_reader(reader, &task->error);
    }
    end_pass(reader);
    return false;
}

const perf_data_event *perf_data_next(perf_data_reader *reader) {
    if (PD_UNLIKELY(reader->run.next == reader->run.end) && !borrow_run(reader)) return NULL;
    const pd_event *event = reader->current = reader->run.next++;
    reader->done = 0;
    reader->event = (perf_data_event){
        .name = (const char *)event->shape->name.data,
        .kind = event->shape->kind,
        .comm = event->comm ? (const char *)event->comm->text.data : NULL,
        .time = event->flags & PD_HAS_TIME ? event->time : 0,
        .id = event->id,
        .period = event->period,
        .ip = event->ip,
        .tid = event->tid,
        .pid = event->pid,
        .cpu = event->cpu,
        .has = event->flags & PUBLIC_FLAGS,
        .shape = event->shape->index,
        .raw = pd_span_of(event->raw),
    };
    return &reader->event;
}

const perf_data_problem *perf_data_reader_error(const perf_data_reader *reader) {
    return reader->error.code ? &reader->error : NULL;
}

void perf_data_reader_close(perf_data_reader *reader) {
    if (!reader) return;
    perf_data *recording = reader->recording;
    for (size_t i = 0; i < recording->readers.count; i++) {
        if (recording->readers.items[i] != reader) continue;
        recording->readers.items[i] = recording->readers.items[--recording->readers.count];
    }
    end_pass(reader);
    for (size_t i = 0; i < PD_TREE_COUNT; i++) pd_value_tree_free(&reader->trees[i]);
    pd_buffer_free(&reader->text);
    pd_array_free(&reader->addresses);
    pd_array_free(&reader->stack);
    pd_array_free(&reader->frames);
    free(reader);
}
