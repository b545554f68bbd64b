#include "output/export/pprof/mappings.h"

#include "base/digits.h"
#include "base/scan.h"
#include "base/sort.h"
#include "machine/state.h"

enum { ID = 1, MEMORY_START, MEMORY_LIMIT, FILE_OFFSET, FILENAME, BUILD_ID, HAS_FUNCTIONS };
enum { HAS_FILENAMES = 8, HAS_LINE_NUMBERS, HAS_INLINE_FRAMES };
enum { PAGE_MASK = 0xfff, RECENT_COUNT = 1024 };

typedef struct {
    uint64_t weight; /* The weight of its file, if that is a program. */
    uint64_t bias;   /* An address minus its offset in the file. */
    uint64_t lowest; /* The lowest of its frames' addresses. */
    uint64_t highest;
    const pd_change *recorded; /* NULL where the recording has none, as for a Mono log. */
    const pd_binary *binary;
    uint32_t number; /* Its position before sorting. */
    uint32_t file;
    bool is_program;
    bool is_kernel;
    bool has_symbols;
    bool has_lines;
    bool has_inlines;
} mapping;

typedef struct {
    uint64_t weight;
    size_t last_leaf; /* The last leaf counted, so that a stack counts once. */
} file_weight;

typedef struct {
    PD_ARRAY(mapping) all;
    pd_names keys;
    pd_names files; /* Many processes map one program, each at an address of its own. */
    pd_buffer text;
    uint32_t recent[RECENT_COUNT]; /* A cache in front of `keys`, of positions plus one. */
} mappings;

static bool is_library(pd_bytes file_name) {
    for (pd_scan_until(&file_name, '.'); file_name.size;) {
        if (pd_bytes_equal(pd_scan_until(&file_name, '.'), PD_LITERAL("so"))) return true;
    }
    return false;
}

static bool is_program(const pd_function *function, const pd_binary *binary) {
    return !function->is_kernel && !binary->is_jit && !is_library(pd_base_name(binary->path)) &&
           !pd_bytes_start_with(binary->path, PD_LITERAL("["));
}

/* Puts a mapping's key in `text`. Returns the size of the key's first piece, which identifies the
 * file. */
static size_t make_key(pd_buffer *text, const pd_binary *binary, uint64_t bias) {
    text->size = 0;
    pd_buffer_add_bytes(text, binary->path);
    pd_buffer_add_bytes(text, binary->build_id);
    size_t file_key_size = text->size;
    pd_buffer_add(text, &bias, sizeof bias);
    return file_key_size;
}

/* NULL when out of memory. */
static mapping *mapping_of(mappings *self, const pd_frame_row *row, const pd_function *function,
                           const pd_binary *binary) {
    uint64_t bias = row->address - row->binary_offset;
    uint32_t *recent =
        &self->recent[(bias + (uintptr_t)binary) * PD_HASH_MULTIPLIER >> 32 & (RECENT_COUNT - 1)];
    mapping *known = *recent ? &self->all.items[*recent - 1] : NULL;
    if (known && known->binary == binary && known->bias == bias) return known;
    pd_buffer *text = &self->text;
    size_t file_key_size = make_key(text, binary, bias);
    const pd_name *key = text->failed ? NULL : pd_names_intern(&self->keys, pd_buffer_bytes(text));
    if (!key) return NULL;
    *recent = key->index + 1;
    if (key->index < self->all.count) return &self->all.items[key->index];
    const pd_name *file = pd_names_intern(&self->files, (pd_bytes){text->data, file_key_size});
    if (!file) return NULL;
    mapping added = {.bias = bias,
                     .lowest = UINT64_MAX,
                     .binary = binary,
                     .number = key->index,
                     .file = file->index,
                     .is_program = is_program(function, binary),
                     .is_kernel = function->is_kernel};
    return pd_array_push(&self->all, added) ? &self->all.items[key->index] : NULL;
}

/* Sets each frame's `numbers` to its mapping's number plus one. */
static bool collect(mappings *self, const pd_frames *frames, uint32_t *numbers) {
    for (size_t i = 0; i < frames->rows.count; i++) {
        const pd_frame_row *row = &frames->rows.items[i];
        const pd_function *function = &frames->functions.all.items[row->function];
        if (!row->has_address || !frames->binaries.items[i]) continue;
        mapping *found = mapping_of(self, row, function, frames->binaries.items[i]);
        if (!found) return false;
        found->lowest = PD_MIN(found->lowest, row->address);
        found->highest = PD_MAX(found->highest, row->address);
        found->has_symbols |= function->has_symbol;
        found->has_lines |= row->line != NULL;
        found->has_inlines |= row->is_inline;
        numbers[i] = found->number + 1;
    }
    return true;
}

/* A loader may map a whole file and then map its code over that, so the narrowest mapping is the
 * code's. */
static void find_recorded_in(mappings *self, const pd_space *space) {
    for (size_t i = 0; i < space->changes.count; i++) {
        const pd_change *change = &space->changes.items[i];
        if (!change->module) continue;
        make_key(&self->text, &change->module->binary, change->start - change->file_offset);
        const pd_name *key = pd_names_find(&self->keys, pd_buffer_bytes(&self->text));
        mapping *found = key ? &self->all.items[key->index] : NULL;
        if (!found || found->lowest < change->start || found->lowest >= change->end) continue;
        if (!found->recorded || change->start > found->recorded->start) found->recorded = change;
    }
}

static bool find_recorded(mappings *self, const pd_machine *machine) {
    if (!machine) return true;
    find_recorded_in(self, &machine->kernel_space);
    for (size_t i = 0; i < machine->processes.count; i++) {
        find_recorded_in(self, &machine->processes.items[i].space);
    }
    return !self->text.failed;
}

/* A program weighs as much as the main event's stacks that go through it. */
static bool weigh_programs(mappings *self, const pd_call_trees *trees, const uint32_t *numbers) {
    file_weight *files = calloc(self->files.all.count + 1, sizeof *files);
    if (!files) return false;
    const pd_call_tree *main_tree = pd_call_trees_main(trees);
    const pd_call_node *nodes = trees->nodes.items;
    for (size_t leaf = 0; leaf < trees->nodes.count; leaf++) {
        if (!nodes[leaf].samples) continue;
        const pd_call_node *thread = &nodes[leaf];
        while (pd_is_frame_node(nodes, thread)) thread = &nodes[thread->parent];
        if (thread->parent != main_tree->root) continue;
        for (const pd_call_node *node = &nodes[leaf]; node != thread; node = &nodes[node->parent]) {
            if (!numbers[node->label]) continue;
            file_weight *file = &files[self->all.items[numbers[node->label] - 1].file];
            if (file->last_leaf != leaf) file->weight += nodes[leaf].period;
            file->last_leaf = leaf;
        }
    }
    for (size_t i = 0; i < self->all.count; i++) {
        mapping *each = &self->all.items[i];
        if (each->is_program) each->weight = files[each->file].weight;
    }
    free(files);
    return true;
}

/* pprof takes the first mapping for the profile's program, and gives it the binary that is named
 * on its command line. */
static bool is_before(const void *first, const void *second) {
    const mapping *a = first;
    const mapping *b = second;
    return a->is_program != b->is_program ? a->is_program : a->weight > b->weight;
}

static void write_mapping(pd_pprof_message *message, const pd_machine *machine, const mapping *from,
                          uint32_t id) {
    /* Go's pprof assumes that the mapping starts where the binary's code does, whatever the file
     * offset says. */
    const pd_change *recorded = from->recorded;
    uint64_t start = recorded ? recorded->start : from->lowest & ~(uint64_t)PAGE_MASK;
    uint64_t last = recorded ? PD_MAX(from->highest, recorded->end - 1) : from->highest | PAGE_MASK;
    uint64_t offset = start - from->bias;
    pd_buffer_add_bytes(&message->text, from->binary->path);
    /* The kernel moves at each boot. pprof works out how far it moved from the mapping's start.
     * That must be the address of the symbol at the end of the mapping's name, as in
     * "[kernel.kallsyms]_text". */
    if (machine && from->binary == &machine->kernel->binary && machine->kernel->reference_address) {
        start = offset = machine->kernel->reference_address;
        last = PD_MAX(from->highest, machine->kernel_end - 1);
        pd_buffer_add_bytes(&message->text, machine->kernel->reference_name);
    }
    pd_buffer *item = &message->item;
    pd_proto_number(item, ID, id);
    pd_proto_number(item, MEMORY_START, start);
    pd_proto_number(item, MEMORY_LIMIT, last + (last < UINT64_MAX));
    pd_proto_number(item, FILE_OFFSET, offset);
    pd_proto_number(item, FILENAME, pd_pprof_take_string(message));
    for (size_t i = 0; i < from->binary->build_id.size; i++) {
        uint8_t digits[PD_DIGITS_ROOM];
        pd_write_hex_digits(digits, from->binary->build_id.data[i], 2, false);
        pd_buffer_add(&message->text, digits, 2);
    }
    pd_proto_number(item, BUILD_ID, pd_pprof_take_string(message));
    /* pprof looks for the symbols of a mapping that has no functions. */
    pd_proto_number(item, HAS_FUNCTIONS, from->has_symbols);
    pd_proto_number(item, HAS_FILENAMES, from->has_lines);
    pd_proto_number(item, HAS_LINE_NUMBERS, from->has_lines);
    pd_proto_number(item, HAS_INLINE_FRAMES, from->has_inlines);
    pd_proto_nest(&message->out, PD_PPROF_MAPPING, item);
}

void pd_pprof_write_mappings(pd_pprof_message *message, const pd_trace *trace,
                             const pd_call_trees *trees, uint32_t *ids) {
    mappings self = {0};
    bool is_sorted = collect(&self, &trees->frames, ids) &&
                     (!self.all.count ||
                      (find_recorded(&self, trace->machine) && weigh_programs(&self, trees, ids) &&
                       pd_sort(self.all.items, self.all.count, sizeof(mapping), is_before)));
    uint32_t *id_of_number = is_sorted ? calloc(self.all.count + 1, sizeof *id_of_number) : NULL;
    message->out.failed |= !id_of_number;
    for (uint32_t i = 0; id_of_number && i < self.all.count; i++) {
        id_of_number[self.all.items[i].number + 1] = i + 1;
        write_mapping(message, trace->machine, &self.all.items[i], i + 1);
    }
    for (size_t i = 0; id_of_number && i < trees->frames.rows.count; i++) {
        ids[i] = id_of_number[ids[i]];
    }
    free(id_of_number);
    pd_array_free(&self.all);
    pd_names_free(&self.keys);
    pd_names_free(&self.files);
    pd_buffer_free(&self.text);
}
