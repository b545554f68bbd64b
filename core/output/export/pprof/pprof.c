#include "output/export/pprof/pprof.h"

#include "base/digits.h"
#include "output/export/pprof/columns.h"
#include "output/export/pprof/locations.h"
#include "output/export/pprof/mappings.h"

enum { OUTPUT_SIZE = 128 << 10 };

enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT };

typedef struct {
    pd_task task;
    const pd_trace *trace;
    pd_call_trees *trees;
    pd_pprof_message message;
    enum { AT_START, AT_SAMPLES, AT_END } phase;
    size_t next_node;
    uint32_t pair_count;
    uint32_t *pairs;       /* For each tree, its pair of columns. */
    uint32_t *mapping_ids; /* One for each frame. */
    pd_buffer labels;      /* The labels of every thread, encoded once. */
    size_t *label_starts;  /* One for each thread, and one for the end. */
} profile_writer;

/* The label's value is the message's `text`. */
static void add_label(pd_pprof_message *message, const char *key, pd_buffer *to) {
    pd_proto_number(&message->part, LABEL_KEY, pd_pprof_string(message, pd_bytes_of(key)));
    pd_proto_number(&message->part, LABEL_TEXT, pd_pprof_take_string(message));
    pd_proto_nest(to, SAMPLE_LABEL, &message->part);
}

static void encode_labels(profile_writer *self) {
    pd_pprof_message *message = &self->message;
    for (size_t i = 0; i < self->trees->threads.all.count; i++) {
        pd_call_thread thread = pd_call_thread_at(self->trees, i);
        if (thread.flags & PD_HAS_PID) {
            pd_buffer_add_signed(&message->text, thread.pid);
            add_label(message, "pid", &self->labels);
        }
        if (thread.flags & PD_HAS_TID) {
            pd_buffer_add_signed(&message->text, thread.tid);
            add_label(message, "tid", &self->labels);
        }
        if (thread.comm.name) {
            pd_buffer_add_bytes(&message->text, thread.comm.name->text);
            add_label(message, "comm", &self->labels);
        }
        self->label_starts[i + 1] = self->labels.size;
    }
    message->out.failed |= self->labels.failed;
}

static void write_sample(profile_writer *self, const pd_call_node *leaf) {
    pd_pprof_message *message = &self->message;
    const pd_call_node *nodes = self->trees->nodes.items;
    const pd_frame_row *rows = self->trees->frames.rows.items;
    const pd_call_node *node = leaf;
    for (; pd_is_frame_node(nodes, node); node = &nodes[node->parent]) {
        if (!rows[node->label].is_inline) pd_add_uleb(&message->part, node->label + 1);
    }
    pd_proto_nest(&message->item, SAMPLE_LOCATIONS, &message->part);

    uint32_t tree = nodes[node->parent].label;
    size_t pair = self->pairs[tree];
    pd_buffer_fill(&message->part, 0, 2 * pair);
    pd_add_uleb(&message->part, leaf->samples);
    pd_add_uleb(&message->part, leaf->period);
    pd_buffer_fill(&message->part, 0, 2 * (self->pair_count - pair - 1));
    pd_proto_nest(&message->item, SAMPLE_VALUES, &message->part);

    const size_t *label = &self->label_starts[node->label];
    if (label[1] > label[0]) {
        pd_buffer_add(&message->item, self->labels.data + label[0], label[1] - label[0]);
    }
    if (pair == PD_PPROF_MOST_EVENTS) {
        pd_buffer_add_bytes(&message->text, self->trees->trees.items[tree].event);
        add_label(message, "event", &message->item);
    }
    pd_proto_nest(&message->out, PD_PPROF_SAMPLE, &message->item);
}

/* A message's fields may come in any order. The strings are last, when all of them are known. */
static void write_more(profile_writer *self) {
    const pd_call_trees *trees = self->trees;
    if (self->phase == AT_START) {
        self->pair_count = pd_pprof_write_columns(&self->message, trees, self->pairs);
        pd_pprof_write_mappings(&self->message, self->trace, trees, self->mapping_ids);
        pd_pprof_write_locations(&self->message, self->trees, self->mapping_ids);
        encode_labels(self);
        self->phase = AT_SAMPLES;
    } else if (self->next_node < trees->nodes.count) {
        const pd_call_node *node = &trees->nodes.items[self->next_node++];
        if (node->samples) write_sample(self, node);
    } else {
        pd_pprof_write_strings(&self->message);
        self->phase = AT_END;
    }
}

static pd_step step_writer(pd_task *task) {
    profile_writer *self = (profile_writer *)task;
    pd_buffer *out = &self->message.out;
    out->size = 0;
    while (self->phase != AT_END && out->size < OUTPUT_SIZE && !out->failed) write_more(self);
    if (out->failed) return pd_task_out_of_memory(task);
    task->output = pd_buffer_bytes(out);
    return out->size ? PD_STEP_OUTPUT : PD_STEP_END;
}

static void free_writer(pd_task *task) {
    profile_writer *self = (profile_writer *)task;
    pd_pprof_message_free(&self->message);
    pd_buffer_free(&self->labels);
    free(self->pairs);
    free(self->mapping_ids);
    free(self->label_starts);
    free(self);
}

pd_task *pd_pprof_task(const pd_trace *trace, pd_call_trees *trees) {
    profile_writer *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->task.step = step_writer;
    self->task.free = free_writer;
    self->trace = trace;
    self->trees = trees;
    self->pairs = calloc(trees->trees.count + 1, sizeof *self->pairs);
    self->mapping_ids = calloc(trees->frames.rows.count + 1, sizeof *self->mapping_ids);
    self->label_starts = calloc(trees->threads.all.count + 1, sizeof *self->label_starts);
    if (self->pairs && self->mapping_ids && self->label_starts) return &self->task;
    free_writer(&self->task);
    return NULL;
}
