#include "output/export/folded.h"

#include "analysis/calls/call_walk.h"
#include "analysis/calls/namesakes.h"
#include "base/digits.h"
#include "base/inert.h"

enum { OUTPUT_SIZE = 128 << 10, MOST_LISTED = 4, LONGEST_LISTED = 60 };

typedef struct {
    pd_task task;
    const pd_call_trees *trees;
    pd_call_walk walk;
    bool counts_samples;
    bool is_done;
    pd_arena arena;
    /* Each function's short name and then its distinct name, escaped when it is first met. */
    pd_bytes *names;
    pd_buffer line;
    PD_ARRAY(uint32_t) last_nodes; /* The node that the walk last met at each depth. */
    PD_ARRAY(size_t) ends;         /* Where the line ends after the name at each depth. */
    pd_buffer out;
} folded;

/* Readers take a second number at the end of a line for the weight of a second profile. */
static void join_last_number(pd_buffer *text) {
    size_t at = text->size;
    while (at && (text->data[at - 1] == '.' || text->data[at - 1] - (unsigned)'0' < 10)) at--;
    if (at && text->data[at - 1] == ' ') text->data[at - 1] = '_';
}

/* An inlined call in the kernel has only the first of these, as in stackcollapse-perf.pl. */
static const char *mark_of(const pd_function *function) {
    return function->is_inline   ? "_[i]"
           : function->is_kernel ? "_[k]"
           : function->is_jit    ? "_[j]"
                                 : "";
}

/* As in stackcollapse-perf.pl, a semicolon becomes a colon, and a blank in a thread's name "_". */
static pd_bytes escaped(folded *self, const pd_function *function, bool is_distinct) {
    pd_arena *arena = &self->arena;
    pd_buffer text = {0};
    pd_buffer_add_inert(&text, is_distinct ? function->distinct_name : function->name);
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == ';') text.data[i] = ':';
        if (text.data[i] == ' ' && function->is_thread) text.data[i] = '_';
    }
    join_last_number(&text);
    if (self->trees->options & PD_TREES_BY_KIND) pd_buffer_add_text(&text, mark_of(function));
    pd_bytes name = pd_arena_copy(arena, pd_buffer_bytes(&text));
    arena->failed |= text.failed;
    pd_buffer_free(&text);
    return name;
}

static const pd_function *function_at(const folded *self, uint32_t node) {
    return &self->trees->frames.functions.all.items[self->walk.nodes[node].label];
}

/* Overloads that have one caller would read as one function. The walk meets them in a row. */
static bool has_overload_beside(const folded *self, uint32_t previous) {
    const pd_call_walk *walk = &self->walk;
    const pd_function *function = function_at(self, walk->node);
    if (!function->distinct_name.size) return false;
    uint32_t next = walk->links[walk->node].next_sibling;
    bool is_sibling = previous && walk->links[previous].next_sibling == walk->node;
    return (is_sibling && pd_bytes_equal(function_at(self, previous)->name, function->name)) ||
           (next && pd_bytes_equal(function_at(self, next)->name, function->name));
}

static bool add_node(folded *self) {
    const pd_call_node *node = &self->walk.nodes[self->walk.node];
    size_t depth = (size_t)self->walk.depth;
    if (!pd_array_cover(&self->ends, depth) || !pd_array_cover(&self->last_nodes, depth)) {
        return false;
    }
    bool is_distinct = has_overload_beside(self, self->last_nodes.items[depth]);
    self->last_nodes.items[depth] = self->walk.node;
    pd_bytes *name = &self->names[2 * node->label + is_distinct];
    if (!name->data) *name = escaped(self, function_at(self, self->walk.node), is_distinct);
    self->line.size = depth ? self->ends.items[depth - 1] : 0;
    uint8_t *at = pd_buffer_reserve(&self->line, name->size + 1);
    if (!at || self->arena.failed) return false;
    if (depth) *at++ = ';';
    pd_buffer_commit(&self->line, pd_copy_padded(at, name->data, name->size));
    self->ends.items[depth] = self->line.size;

    uint64_t weight = self->counts_samples ? node->samples : node->period;
    if (!weight) return true;
    at = pd_buffer_reserve(&self->out, self->line.size + PD_DIGITS_ROOM + 2);
    if (!at) return false;
    at = pd_copy_padded(at, self->line.data, self->line.size);
    *at++ = ' ';
    at = pd_write_decimal(at, weight);
    *at++ = '\n';
    pd_buffer_commit(&self->out, at);
    return true;
}

static pd_step step_folded(pd_task *task) {
    folded *self = (folded *)task;
    self->out.size = 0;
    while (!self->is_done && self->out.size < OUTPUT_SIZE) {
        self->is_done = !pd_call_walk_next(&self->walk);
        if (!self->is_done && !add_node(self)) return pd_task_out_of_memory(task);
    }
    task->output = pd_buffer_bytes(&self->out);
    return self->out.size ? PD_STEP_OUTPUT : PD_STEP_END;
}

static void free_folded(pd_task *task) {
    folded *self = (folded *)task;
    pd_arena_free(&self->arena);
    pd_buffer_free(&self->line);
    pd_array_free(&self->ends);
    pd_array_free(&self->last_nodes);
    pd_buffer_free(&self->out);
    free(self);
}

static void warn_of_others(const pd_call_trees *trees, const pd_call_tree *written,
                           pd_warnings *warnings) {
    pd_buffer list = {0};
    size_t count = 0;
    for (size_t i = 0; i < trees->trees.count; i++) {
        const pd_call_tree *tree = &trees->trees.items[i];
        if (tree == written || !tree->samples || ++count > MOST_LISTED) continue;
        if (list.size) pd_buffer_add_text(&list, ", ");
        pd_buffer_add(&list, tree->event.data, PD_MIN(tree->event.size, LONGEST_LISTED));
    }
    if (count > MOST_LISTED) pd_buffer_printf(&list, " and %zu more", count - MOST_LISTED);
    if (list.size) {
        pd_warnings own = {0};
        pd_warn(&own, "events-left-out", count, PD_NO_OFFSET,
                "Folded stacks can hold only one event. This output has %.*s, and leaves out %.*s. "
                "Choose another with --event.",
                PD_BYTES_ARGS(written->event), PD_BYTES_ARGS(list));
        pd_warnings_merge(warnings, &own);
    }
    pd_buffer_free(&list);
}

pd_task *pd_folded_task(pd_call_trees *trees, bool counts_samples, pd_warnings *warnings) {
    folded *self = calloc(1, sizeof *self);
    if (!self) return NULL;
    self->task.step = step_folded;
    self->task.free = free_folded;
    self->trees = trees;
    self->counts_samples = counts_samples;
    const pd_call_tree *tree = pd_call_trees_main(trees);
    self->is_done = !tree;
    pd_functions *functions = &trees->frames.functions;
    self->names = pd_arena_new(&self->arena, pd_bytes, 2 * functions->all.count + 1);
    if (!self->names || !pd_qualify_namesakes(functions) ||
        (tree && !pd_call_walk_start(&self->walk, trees, tree))) {
        free_folded(&self->task);
        return NULL;
    }
    if (tree) warn_of_others(trees, tree, warnings);
    return &self->task;
}
