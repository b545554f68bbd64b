#include "analysis/calls/namesakes.h"

#include "analysis/calls/overloads.h"
#include "machine/module.h"

enum { SHOWN_BUILD_ID_SIZE = 4 };

/* What two functions can have in common, besides their name. */
typedef enum {
    SAME_NAME,
    SAME_FILE_NAME,
    SAME_PATH,
    SAME_BINARY,
    /* These are in the same binary too. */
    INLINED_FROM_SAME_FILE,
    INLINED_WITH_FULL_NAME,
    CALLED_WITH_FULL_NAME,
    CALLED_NUMBER, /* In place of a count, it sums the numbers of those that are called. */
} likeness;

/* How many functions are alike in each way. */
typedef struct {
    pd_names keys;
    PD_ARRAY(uint32_t) counts;
    pd_buffer text;
    bool is_out_of_memory;
} tally;

static pd_bytes source_name(const pd_function *function) {
    return function->line ? pd_base_name(function->line->file) : PD_LITERAL("inlined");
}

/* Adds `more` to the number of functions that are alike to this one, and gives the sum. */
static uint32_t count_alike(tally *self, const pd_function *function, likeness how, uint32_t more) {
    pd_buffer *text = &self->text;
    text->size = 0;
    pd_buffer_add_byte(text, (uint8_t)how);
    pd_buffer_add_bytes(text, how > INLINED_FROM_SAME_FILE ? function->full_name : function->name);
    pd_buffer_add_byte(text, 0);
    pd_bytes path = function->binary ? function->binary->path : PD_LITERAL("");
    if (how == SAME_FILE_NAME) pd_buffer_add_bytes(text, pd_base_name(path));
    if (how == SAME_PATH) pd_buffer_add_bytes(text, path);
    if (how >= SAME_BINARY) pd_add_build_identity(text, function->binary);
    if (how == INLINED_FROM_SAME_FILE) pd_buffer_add_bytes(text, source_name(function));
    const pd_name *key = text->failed ? NULL : pd_names_intern(&self->keys, pd_buffer_bytes(text));
    if (key && pd_array_cover(&self->counts, key->index)) {
        return self->counts.items[key->index] += more;
    }
    self->is_out_of_memory = true;
    return 0;
}

/* Uses the shortest text that is unique: the file's name, or else its path, or else its path and
 * build id. */
static void qualify(tally *self, pd_function *function, pd_arena *arena) {
    const pd_binary *binary = function->binary;
    if (!binary) {
        if (function->is_kernel) function->qualifier = PD_LITERAL("kernel");
        return;
    }
    uint32_t in_binary = count_alike(self, function, SAME_BINARY, 0);
    bool needs_path = count_alike(self, function, SAME_FILE_NAME, 0) > in_binary;
    bool needs_build = count_alike(self, function, SAME_PATH, 0) > in_binary;
    uint32_t ordinal =
        function->is_inline ? count_alike(self, function, INLINED_FROM_SAME_FILE, 1) : 0;
    pd_buffer *text = &self->text;
    text->size = 0;
    pd_buffer_add_bytes(text, needs_path ? binary->path : pd_base_name(binary->path));
    for (size_t i = 0; needs_build && i < PD_MIN(binary->build_id.size, SHOWN_BUILD_ID_SIZE); i++) {
        pd_buffer_printf(text, "%s%02x", i ? "" : "@", binary->build_id.data[i]);
    }
    function->has_namesake_in_binary = in_binary > 1 && (function->has_offset || ordinal);
    if (function->has_namesake_in_binary && ordinal) {
        /* Inlined code has no one offset, so its source file stands in for that. */
        pd_buffer_printf(text, ", %.*s", PD_BYTES_ARGS(source_name(function)));
        if (ordinal > 1) pd_buffer_printf(text, " #%u", ordinal);
    } else if (function->has_namesake_in_binary) {
        pd_buffer_printf(text, "+0x%llx", (unsigned long long)function->offset);
    }
    function->qualifier = pd_arena_copy(arena, pd_buffer_bytes(text));
    self->is_out_of_memory |= text->failed || arena->failed;
}

/* Most names are unique, and their hashes show that without a copy of each. Gives a flag for each
 * function whose name may be another's, or NULL when out of memory. */
static bool *find_shared_names(const pd_function *all, size_t count) {
    bool *is_shared = calloc(count + 1, sizeof *is_shared);
    pd_map last_by_hash = {0};
    bool has_room = is_shared;
    for (uint32_t i = 0; has_room && i < count; i++) {
        if (all[i].is_thread) continue;
        uint64_t hash = pd_bytes_hash(all[i].name);
        uint32_t last = pd_map_get(&last_by_hash, hash);
        if (last) is_shared[i] = is_shared[last - 1] = true;
        has_room = pd_map_set(&last_by_hash, hash, i + 1);
    }
    pd_map_free(&last_by_hash);
    if (has_room) return is_shared;
    free(is_shared);
    return NULL;
}

static bool may_have_namesake(const bool *is_shared, const pd_function *all, size_t number) {
    return is_shared[number] && all[number].counted_as == number;
}

static bool may_share_source_file(const pd_function *a, const pd_function *b) {
    return !a->line || !b->line || pd_bytes_equal(source_name(a), source_name(b));
}

/* Inlined copies count for the function that is called, where a binary has one of each with that
 * full name. With more, nothing says which belong together. */
static void join_inlined_copies(tally *self, const bool *is_shared, pd_function *all,
                                size_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!may_have_namesake(is_shared, all, i)) continue;
        bool is_inline = all[i].is_inline;
        count_alike(self, &all[i], is_inline ? INLINED_WITH_FULL_NAME : CALLED_WITH_FULL_NAME, 1);
        if (!is_inline) count_alike(self, &all[i], CALLED_NUMBER, i);
    }
    for (size_t i = 0; i < count; i++) {
        if (!all[i].is_inline || !may_have_namesake(is_shared, all, i) ||
            count_alike(self, &all[i], INLINED_WITH_FULL_NAME, 0) != 1 ||
            count_alike(self, &all[i], CALLED_WITH_FULL_NAME, 0) != 1) {
            continue;
        }
        uint32_t called = count_alike(self, &all[i], CALLED_NUMBER, 0);
        if (!self->is_out_of_memory && may_share_source_file(&all[i], &all[called])) {
            all[i].counted_as = called;
        }
    }
}

bool pd_qualify_namesakes(pd_functions *functions) {
    if (functions->is_qualified) return true;
    /* The pass is over, and a view can use this memory. */
    pd_map_free(&functions->by_pointers);
    tally self = {0};
    pd_function *all = functions->all.items;
    size_t count = functions->all.count;
    bool *is_shared = find_shared_names(all, count);
    if (!is_shared) return false;
    join_inlined_copies(&self, is_shared, all, count);
    for (size_t i = 0; i < count; i++) {
        if (!may_have_namesake(is_shared, all, i)) continue;
        for (likeness how = SAME_NAME; how <= SAME_BINARY; how++)
            count_alike(&self, &all[i], how, 1);
    }
    for (size_t i = 0; i < count; i++) {
        if (may_have_namesake(is_shared, all, i) && count_alike(&self, &all[i], SAME_NAME, 0) > 1) {
            qualify(&self, &all[i], &functions->arena);
        }
    }
    free(is_shared);
    pd_names_free(&self.keys);
    pd_array_free(&self.counts);
    pd_buffer_free(&self.text);
    functions->is_qualified = !self.is_out_of_memory && pd_name_overloads(functions);
    return functions->is_qualified;
}
