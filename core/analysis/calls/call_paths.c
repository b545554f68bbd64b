/* The numbers of nodes and labels are all PD_NO_NUMBER when memory ran out. */
#include "analysis/calls/call_paths.h"

#include "base/digits.h"

pd_call_paths pd_call_paths_of(pd_call_trees *trees) {
    const pd_stack *stack = &trees->frames.stack;
    return (pd_call_paths){.trees = trees,
                           .address = {.is_uncounted = true,
                                       .wants_lines = stack->wants_lines,
                                       .wants_inlines = stack->wants_inlines}};
}

void pd_call_paths_free(pd_call_paths *self) {
    pd_map_free(&self->children);
    pd_map_free(&self->label_of_tid);
    pd_array_free(&self->label_of_comm);
    pd_array_free(&self->address);
    pd_array_free(&self->firsts);
    pd_array_free(&self->labels);
}

static uint64_t pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* A WebAssembly heap never shrinks, so the copies that an array outgrows stay in memory, while room
 * that is not used takes none. Fewer and larger steps therefore take less. */
PD_COLD void make_room(pd_call_paths *self) {
    enum { LARGEST_STEP = 1 << 22 };
    size_t more = PD_MIN(3 * self->trees->nodes.count, LARGEST_STEP);
    (void)(pd_array_reserve(&self->trees->nodes, more) && pd_array_reserve(&self->firsts, more));
}

/* Most nodes have one child, so only the later ones take room in the map. */
static uint32_t add_node(pd_call_paths *self, uint32_t parent, uint32_t label) {
    pd_call_trees *trees = self->trees;
    uint32_t node = (uint32_t)trees->nodes.count;
    if (node == trees->nodes.capacity) make_room(self);
    if (label == PD_NO_NUMBER || !pd_array_cover(&self->firsts, node) ||
        !pd_array_push(&trees->nodes, (pd_call_node){parent, label})) {
        return PD_NO_NUMBER;
    }
    if (self->firsts.items[parent].node) {
        return pd_map_set(&self->children, pair(parent, label), node) ? node : PD_NO_NUMBER;
    }
    self->firsts.items[parent] = (pd_first_child){node, label};
    return node;
}

PD_HOT_INLINE uint32_t child_of(pd_call_paths *self, uint32_t parent, uint32_t label) {
    pd_first_child first = self->firsts.items[parent];
    if (first.node && first.label == label) return first.node;
    uint32_t found = first.node ? pd_map_get(&self->children, pair(parent, label)) : 0;
    return found ? found : add_node(self, parent, label);
}

/* A format with threads but no processes, as Mono's is, has no names for its threads either. */
PD_COLD uint32_t add_tid_label(pd_call_paths *self, int64_t tid) {
    uint8_t name[sizeof "thread " + PD_DIGITS_ROOM] = "thread ";
    size_t size = (size_t)(pd_write_signed(name + strlen("thread "), tid) - name);
    uint32_t label =
        pd_functions_add_thread(&self->trees->frames.functions, (pd_bytes){name, size});
    bool is_known =
        label != PD_NO_NUMBER && pd_map_set(&self->label_of_tid, (uint64_t)tid, label + 1);
    return is_known ? label : PD_NO_NUMBER;
}

PD_HOT_INLINE uint32_t label_of_tid(pd_call_paths *self, int64_t tid) {
    if (tid == self->last_tid && self->last_tid_label) return self->last_tid_label - 1;
    uint32_t found = pd_map_get(&self->label_of_tid, (uint64_t)tid);
    self->last_tid = tid;
    self->last_tid_label = found ? found : add_tid_label(self, tid) + 1;
    return self->last_tid_label - 1;
}

static uint32_t label_of_comm(pd_call_paths *self, const pd_name *comm) {
    uint32_t index = comm ? comm->index + 1 : 0;
    if (!pd_array_cover(&self->label_of_comm, index)) return PD_NO_NUMBER;
    uint32_t *known = &self->label_of_comm.items[index];
    if (!*known) {
        pd_bytes name = comm && comm->text.size ? comm->text : PD_LITERAL("[unnamed]");
        *known = pd_functions_add_thread(&self->trees->frames.functions, name) + 1;
    }
    return *known - 1;
}

static uint32_t label_of_thread(pd_call_paths *self, const pd_event *event) {
    pd_call_thread thread = {event->tid, event->pid, event->flags & (PD_HAS_PID | PD_HAS_TID),
                             .comm.no_padding = 0};
    thread.comm.name = event->comm;
    pd_bytes bytes = {(const uint8_t *)&thread, sizeof thread};
    if (!self->last_thread_label ||
        !pd_bytes_equal(bytes, (pd_bytes){(const uint8_t *)&self->last_thread, sizeof thread})) {
        const pd_name *stored = pd_names_intern(&self->trees->threads, bytes);
        self->last_thread = thread;
        self->last_thread_label = stored ? stored->index + 1 : 0;
    }
    return self->last_thread_label - 1;
}

uint32_t pd_call_paths_find_top(pd_call_paths *self, const pd_call_tree *tree,
                                const pd_event *event) {
    if (!pd_array_cover(&self->firsts, tree->root)) return PD_NO_NUMBER;
    unsigned options = self->trees->options;
    if (options & PD_TREES_BY_FRAME)
        return child_of(self, tree->root, label_of_thread(self, event));
    if (!(options & PD_TREES_BY_COMM)) return tree->root;
    bool has_only_tid = (event->flags & (PD_HAS_PID | PD_HAS_TID)) == PD_HAS_TID;
    return child_of(self, tree->root,
                    has_only_tid ? label_of_tid(self, event->tid)
                                 : label_of_comm(self, event->comm));
}

PD_HOT_INLINE uint32_t label_of_frame(pd_frames *frames, const pd_frame *recorded) {
    pd_frame frame;
    pd_frame_copy(&frame, recorded);
    /* A chain often ends with a 0, which follows no call. */
    if (frame.is_return_address && frame.address) {
        frame.address--;
        frame.binary_offset--;
        frame.symbol_offset--;
    }
    return pd_frame_number(frames, &frame);
}

PD_HOT_INLINE uint32_t label_of_site(pd_call_trees *trees, const pd_frame *frame) {
    pd_code_site site = {pd_function_of(&trees->frames.functions, frame), frame->line};
    bool has_line = site.line && trees->options & PD_TREES_WITH_LINES;
    if (!has_line || site.function == PD_NO_NUMBER) return site.function;
    uint64_t hash = pd_site_hash(site);
    uint32_t found = pd_interned_find(&trees->sites, hash, pd_is_same_site, &site);
    if (!found) found = pd_interned_add(&trees->sites, hash, site);
    return found ? (found - 1) | PD_LABEL_HAS_LINE : PD_NO_NUMBER;
}

PD_HOT_INLINE uint32_t label_of(pd_call_trees *trees, const pd_frame *frame) {
    return trees->options & PD_TREES_BY_FRAME ? label_of_frame(&trees->frames, frame)
                                              : label_of_site(trees, frame);
}

/* The labels are found first. They do not depend on each other, so the processor can wait for the
 * memory of several at once. */
static uint32_t descend(pd_call_paths *self, uint32_t node) {
    const pd_stack *stack = &self->trees->frames.stack;
    if (!pd_array_reserve(&self->labels, stack->count)) return PD_NO_NUMBER;
    uint32_t *labels = self->labels.items;
    for (size_t i = stack->count; i-- > 0;) labels[i] = label_of(self->trees, &stack->items[i]);
    for (size_t i = stack->count; i-- > 0 && node != PD_NO_NUMBER;) {
        node = child_of(self, node, labels[i]);
    }
    return node;
}

uint32_t pd_call_paths_mark(pd_call_paths *self, uint32_t node, const pd_symbol *mark) {
    return child_of(self, node, label_of(self->trees, &(pd_frame){.symbol = mark}));
}

/* The number of frames at the stack's first address, which are its inlined calls and their holder.
 */
static size_t first_frame_count(const pd_stack *stack) {
    size_t count = 1;
    while (count < stack->count && stack->items[count - 1].is_inline) count++;
    return count;
}

/* A precise event's address is that of the exact instruction, but its callchain starts where the
 * interrupt came, some instructions later. Like perf report, this uses the address. */
static pd_step lead_with_address(pd_call_paths *self, const pd_event *event, pd_stack *stack) {
    pd_event bare = *event;
    bare.chain.size = 0;
    bare.flags &= (uint16_t)~PD_HAS_CALLCHAIN;
    pd_step step = self->trace->format->resolve_stack(self->trace, &bare, &self->address);
    if (step != PD_STEP_CONTINUE || self->address.count == 0) return step;
    size_t added = first_frame_count(&self->address);
    size_t replaced = first_frame_count(stack);
    const pd_frame *holder = &self->address.items[added - 1];
    if (pd_frame_pointers(holder) != pd_frame_pointers(&stack->items[replaced - 1])) replaced = 0;
    if (!pd_array_reserve(stack, added)) return PD_STEP_FAILED;
    size_t kept = stack->count - replaced;
    memmove(stack->items + added, stack->items + replaced, kept * sizeof *stack->items);
    memcpy(stack->items, self->address.items, added * sizeof *stack->items);
    stack->count = added + kept;
    return PD_STEP_CONTINUE;
}

pd_step pd_call_paths_resolve(pd_call_paths *self, const pd_event *event) {
    if (self->is_resolved) return PD_STEP_CONTINUE;
    pd_trace *trace = self->trace;
    pd_stack *stack = &self->trees->frames.stack;
    pd_step step = trace->format->resolve_stack(trace, event, stack);
    if (step == PD_STEP_CONTINUE && stack->count && stack->items[0].address != event->ip &&
        event->flags & PD_HAS_IP && event->shape->type->is_profile) {
        step = lead_with_address(self, event, stack);
    }
    self->is_resolved = step == PD_STEP_CONTINUE;
    return step;
}

pd_step pd_call_paths_leaf(pd_call_paths *self, const pd_event *event, uint32_t top,
                           uint32_t *leaf) {
    pd_step step = pd_call_paths_resolve(self, event);
    if (step != PD_STEP_CONTINUE) return step;
    *leaf = descend(self, top);
    return *leaf == PD_NO_NUMBER ? PD_STEP_FAILED : PD_STEP_CONTINUE;
}
