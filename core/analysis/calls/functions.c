#include "analysis/calls/functions.h"

#include "base/document.h"
#include "symbols/file.h"

void pd_functions_free(pd_functions *functions) {
    pd_interned_free(&functions->all);
    pd_map_free(&functions->by_pointers);
    pd_names_free(&functions->homes);
    pd_arena_free(&functions->arena);
    pd_buffer_free(&functions->scratch);
}

/* Removes the last `mark` in the file's name, and what follows it. */
static pd_bytes cut_at_last(pd_bytes path, uint8_t mark) {
    for (size_t size = path.size; size > 0 && path.data[size - 1] != '/'; size--) {
        if (path.data[size - 1] == mark) return (pd_bytes){path.data, size - 1};
    }
    return path;
}

/* Some tools give a method a new path each time that it is compiled: "jitted-PID-N.so" in perf
 * inject, and "CACHE:START-END" or "TemporaryFile-RANDOM" in simpleperf. The last part is cut. */
void pd_add_build_identity(pd_buffer *text, const pd_binary *binary) {
    if (!binary) return;
    if (pd_binary_holds_jit_code(binary)) {
        bool has_dash = pd_binary_is_named_like(binary, "jitted-") ||
                        pd_binary_is_named_like(binary, "TemporaryFile-");
        pd_buffer_add_bytes(text, cut_at_last(binary->path, has_dash ? '-' : ':'));
    } else {
        pd_buffer_add_bytes(text, binary->build_id.size ? binary->build_id : binary->path);
    }
}

static void add_home(pd_buffer *text, const pd_function *function, pd_sameness sameness) {
    pd_buffer_add_byte(text, function->is_thread);
    if (sameness == PD_SAME_BY_NAME) return;
    bool kind = sameness == PD_SAME_BY_KIND ? function->is_jit : function->has_symbol;
    pd_buffer_add_byte(text, (uint8_t)(function->is_kernel | kind << 1 | function->is_inline << 2));
    if (sameness == PD_SAME_BY_BUILD) pd_add_build_identity(text, function->binary);
    if (sameness == PD_SAME_BY_PATH && function->binary) {
        pd_buffer_add_bytes(text, function->binary->path);
        pd_buffer_add_bytes(text, function->binary->build_id);
    }
}

static bool is_same_function(const void *first, const void *second) {
    const pd_function *a = first;
    const pd_function *b = second;
    return a->home == b->home && a->offset == b->offset && pd_bytes_equal(a->name, b->name) &&
           pd_bytes_equal(a->full_name, b->full_name);
}

bool pd_is_function_before(const pd_function *a, const pd_function *b) {
    int order = pd_bytes_compare(a->name, b->name);
    if (!order) order = pd_bytes_compare(a->full_name, b->full_name);
    if (!order) order = pd_bytes_compare(a->home->text, b->home->text);
    return order ? order < 0 : a->offset < b->offset;
}

/* `scratch` holds the short name, which is copied only if it is not the full name. One binary can
 * be several modules, and one function several symbols. */
static uint32_t intern(pd_functions *functions, pd_function function) {
    pd_buffer *text = &functions->scratch;
    size_t name_size = text->size;
    add_home(text, &function, functions->sameness);
    if (text->failed) return PD_NO_NUMBER;
    pd_bytes home = {text->data + name_size, text->size - name_size};
    function.home = pd_names_intern(&functions->homes, home);
    if (!function.home) return PD_NO_NUMBER;
    function.name = (pd_bytes){text->data, name_size};
    bool is_shortened = function.full_name.size > name_size;
    bool is_borrowed = pd_bytes_equal(function.name, function.full_name);
    if (is_borrowed) function.name = function.full_name;
    if (!is_shortened) function.full_name = function.name;

    uint64_t place = function.offset + ((uint64_t)function.home->index << 40);
    uint64_t hash = pd_bytes_hash(function.full_name) + place * PD_HASH_MULTIPLIER;
    uint32_t found = pd_interned_find(&functions->all, hash, is_same_function, &function);
    if (found) return found - 1;
    if (!is_borrowed) function.name = pd_arena_copy(&functions->arena, function.name);
    if (!is_shortened) function.full_name = function.name;
    function.number = function.counted_as = (uint32_t)functions->all.count;
    if (functions->arena.failed) return PD_NO_NUMBER;
    return pd_interned_add(&functions->all, hash, function) - 1;
}

static pd_bytes without_clone_suffix(pd_bytes name) {
    for (size_t i = 0; i < name.size; i++) {
        pd_bytes rest = {name.data + i, name.size - i};
        if (pd_bytes_start_with(rest, PD_LITERAL(" [clone "))) return (pd_bytes){name.data, i};
    }
    return name;
}

/* Puts the short name in `scratch`. */
static void add_name(pd_functions *functions, const pd_frame *frame, bool is_compiled,
                     pd_function *function) {
    pd_buffer *text = &functions->scratch;
    text->size = 0;
    function->name_start = (uint32_t)pd_add_function_name(text, frame);
    if (!frame->symbol || !frame->symbol->name.size) return;
    function->full_name = frame->symbol->name;
    if (is_compiled && functions->sameness == PD_SAME_BY_NAME) {
        function->full_name = without_clone_suffix(function->full_name);
    }
}

uint32_t pd_functions_add(pd_functions *functions, const pd_frame *frame) {
    const pd_binary *binary = frame->binary;
    pd_function function = {.binary = binary,
                            .line = frame->line,
                            .is_kernel = frame->is_kernel,
                            .is_jit = binary && pd_binary_holds_jit_code(binary),
                            .has_symbol = frame->symbol != NULL,
                            .is_inline = frame->is_inline && functions->sameness != PD_SAME_BY_NAME,
                            .is_cut = frame->is_cut};
    bool is_compiled = pd_frame_is_compiled(frame);
    add_name(functions, frame, is_compiled, &function);
    /* A JIT compiles the same method again at another place, and inlined code is in many places. */
    bool is_placed = functions->sameness <= PD_SAME_BY_BUILD;
    function.has_offset = is_placed && is_compiled && !frame->is_inline &&
                          (frame->symbol || frame->has_function_start);
    if (function.has_offset) function.offset = frame->binary_offset - frame->symbol_offset;
    if (is_placed && frame->is_inline && frame->symbol)
        function.offset = frame->symbol->declaration_line;
    uint32_t number = intern(functions, function);
    bool is_known = number != PD_NO_NUMBER &&
                    pd_map_set(&functions->by_pointers, pd_frame_pointers(frame), number + 1);
    return is_known ? number : PD_NO_NUMBER;
}

uint32_t pd_functions_add_thread(pd_functions *functions, pd_bytes name) {
    functions->scratch.size = 0;
    pd_buffer_add_bytes(&functions->scratch, name);
    return intern(functions, (pd_function){.is_thread = true});
}

void pd_function_describe(const pd_function *function, pd_buffer *doc) {
    const pd_binary *binary = function->binary;
    pd_doc_text(doc, "name", function->name);
    if (function->full_name.size != function->name.size) {
        pd_doc_text(doc, "fullName", function->full_name);
    }
    if (binary) pd_doc_text(doc, "binary", binary->path);
    if (binary && binary->build_id.size) pd_doc_hex(doc, "buildId", binary->build_id);
    pd_doc_bool(doc, "isKernel", function->is_kernel);
    pd_doc_bool(doc, "hasSymbol", function->has_symbol);
    if (function->is_jit) pd_doc_bool(doc, "isJit", true);
    if (function->is_cut) pd_doc_bool(doc, "isCut", true);
    if (function->is_thread) pd_doc_bool(doc, "isThread", true);
}
