#include "output/export/pprof/locations.h"

#include "analysis/calls/namesakes.h"

enum { LOCATION_ID = 1, LOCATION_MAPPING, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_ID = 1, FUNCTION_NAME, FUNCTION_SYSTEM_NAME, FUNCTION_FILE };

typedef struct {
    pd_pprof_message *message;
    const pd_call_node *nodes;
    const pd_frames *frames;
    const uint32_t *mapping_ids;
    bool *is_written; /* For each frame. */
    /* In pprof a file belongs to a function, and not to a line. So a function has an id for each
     * file that its lines are in. */
    pd_map function_ids;
    uint32_t function_count;
} locator;

/* pprof adds up the functions of one name whatever their ids, and a mapping cannot tell apart two
 * in the same binary. So the names of such functions also say what or where each is. */
static uint32_t name_string(pd_pprof_message *message, const pd_function *function) {
    if (function->distinct_name.size) return pd_pprof_string(message, function->distinct_name);
    pd_buffer_add_bytes(&message->text, function->name);
    if (function->has_namesake_in_binary) {
        pd_buffer_printf(&message->text, " [%.*s]", PD_BYTES_ARGS(function->qualifier));
    }
    return pd_pprof_take_string(message);
}

/* Writes the function when it is first met. */
static uint32_t function_id(locator *self, const pd_frame_row *row) {
    pd_pprof_message *message = self->message;
    const pd_function *all = self->frames->functions.all.items;
    uint32_t number = all[row->function].counted_as;
    uint64_t key = (uint64_t)number << 32 | (row->line ? row->file + 1 : 0);
    uint32_t id = pd_map_get(&self->function_ids, key);
    if (id) return id;
    id = ++self->function_count;
    message->out.failed |= !pd_map_set(&self->function_ids, key, id);
    pd_buffer *fields = &message->part;
    uint32_t name = name_string(message, &all[number]);
    uint32_t full_name = pd_pprof_string(message, all[number].full_name);
    pd_proto_number(fields, FUNCTION_ID, id);
    pd_proto_number(fields, FUNCTION_NAME, name);
    /* pprof would shorten a name that equals the system's, taking it for one that is mangled. */
    if (full_name != name) pd_proto_number(fields, FUNCTION_SYSTEM_NAME, full_name);
    if (row->line)
        pd_proto_number(fields, FUNCTION_FILE, pd_pprof_string(message, row->line->file));
    pd_proto_nest(&message->out, PD_PPROF_FUNCTION, fields);
    return id;
}

static const pd_frame_row *row_of(const locator *self, const pd_call_node *node) {
    return &self->frames->rows.items[node->label];
}

PD_LOOP_BODY void write_location(locator *self, const pd_call_node *innermost) {
    pd_pprof_message *message = self->message;
    const pd_call_node *holder = innermost;
    while (row_of(self, holder)->is_inline) holder = &self->nodes[holder->parent];
    if (self->is_written[holder->label]) return;
    self->is_written[holder->label] = true;
    pd_proto_number(&message->item, LOCATION_ID, holder->label + 1);
    pd_proto_number(&message->item, LOCATION_MAPPING, self->mapping_ids[holder->label]);
    pd_proto_number(&message->item, LOCATION_ADDRESS, row_of(self, holder)->address);
    for (const pd_call_node *node = innermost;; node = &self->nodes[node->parent]) {
        uint32_t function = function_id(self, row_of(self, node));
        pd_proto_number(&message->part, LINE_FUNCTION, function);
        pd_proto_number(&message->part, LINE_NUMBER, row_of(self, node)->line_number);
        pd_proto_nest(&message->item, LOCATION_LINE, &message->part);
        if (node == holder) break;
    }
    pd_proto_nest(&message->out, PD_PPROF_LOCATION, &message->item);
}

void pd_pprof_write_locations(pd_pprof_message *message, pd_call_trees *trees,
                              const uint32_t *mapping_ids) {
    const pd_call_node *nodes = trees->nodes.items;
    bool *is_written = calloc(trees->frames.rows.count + 1, sizeof *is_written);
    locator self = {message, nodes, &trees->frames, mapping_ids, is_written};
    message->out.failed |= !is_written || !pd_qualify_namesakes(&trees->frames.functions);
    /* A location's innermost frame is where a stack ends, or else is the caller of another's. */
    for (size_t i = 0; i < trees->nodes.count && !message->out.failed; i++) {
        const pd_call_node *node = &nodes[i];
        if (node->parent == PD_NO_NUMBER || !pd_is_frame_node(nodes, node)) continue;
        if (node->samples) write_location(&self, node);
        const pd_call_node *caller = &nodes[node->parent];
        if (!row_of(&self, node)->is_inline && pd_is_frame_node(nodes, caller)) {
            write_location(&self, caller);
        }
    }
    pd_map_free(&self.function_ids);
    free(is_written);
}
