#include "symbols/extract/reader.h"

#include "symbols/extract/extract.h"
#include "symbols/jitdump/log.h"
#include "symbols/words.h"

enum { MOST_LEVELS = 4096 };

typedef PD_ARRAY(const void *) numbered;

/* The functions here mark a damaged line by an overrun of its cursor. Those that return a bool give
 * false when out of memory. */
struct pd_extract_reader {
    pd_loading *loading;
    pd_recording_mark recording;
    pd_symbol_file *part; /* NULL before the first binary. */
    numbered symbols;
    numbered paths;
    numbered places;
    numbered rules;
    numbered lines;
    pd_map line_by_key;
    PD_ARRAY(pd_source_level) levels;
    pd_buffer scratch;
    pd_buffer rule;
    bool is_damaged;
    bool has_ended;
};

static void fail(pd_cursor *line) {
    pd_skip(line, UINT64_MAX);
}

static uint64_t take_number(pd_cursor *line, uint64_t most) {
    uint64_t value = 0;
    if (pd_take_hex(line, &value) && value <= most) return value;
    fail(line);
    return 0;
}

static int32_t take_signed(pd_cursor *line) {
    bool is_negative = line->left && *line->at == '-';
    pd_skip(line, is_negative);
    int64_t size = (int64_t)take_number(line, (uint64_t)INT32_MAX + is_negative);
    return (int32_t)(is_negative ? -size : size);
}

static unsigned take_choice(pd_cursor *line, const char *const *words) {
    pd_bytes word = pd_take_word(line);
    for (unsigned i = 0; words[i]; i++) {
        if (pd_bytes_equal(word, pd_bytes_of(words[i]))) return i;
    }
    fail(line);
    return 0;
}

/* Items are numbered from 1, and 0 stands for none. */
static const void *take_item(pd_cursor *line, const numbered *items) {
    uint64_t number = take_number(line, items->count);
    return number ? items->items[number - 1] : NULL;
}

static uint8_t take_byte(pd_cursor *digits) {
    uint64_t byte = 0;
    if (!pd_parse_hex(pd_take_bytes(digits, 2), &byte)) fail(digits);
    return (uint8_t)byte;
}

/* Gives the bytes of a word of hexadecimal digits, or none for "-". They are put in the arena. */
static pd_bytes take_bytes(pd_extract_reader *self, pd_cursor *line) {
    pd_bytes word = pd_take_word(line);
    pd_cursor digits = pd_cursor_over(word, false);
    self->scratch.size = 0;
    if (pd_bytes_equal(word, PD_LITERAL("-"))) return PD_LITERAL("");
    do pd_buffer_add_byte(&self->scratch, take_byte(&digits));
    while (digits.left);
    if (digits.overrun) fail(line);
    return pd_arena_copy(self->loading->arena, pd_buffer_bytes(&self->scratch));
}

/* Gives the text up to a tab or the line's end. It is put in the arena. */
static pd_bytes take_text(pd_extract_reader *self, pd_cursor *line) {
    self->scratch.size = 0;
    while (line->left) {
        uint8_t byte = pd_take_u8(line);
        if (byte == '\t') break;
        pd_buffer_add_byte(&self->scratch, byte == '%' ? take_byte(line) : byte);
    }
    return pd_arena_copy(self->loading->arena, pd_buffer_bytes(&self->scratch));
}

static bool read_recording(pd_extract_reader *self, pd_cursor *line) {
    self->recording.first_id = take_number(line, UINT64_MAX);
    self->recording.data_size = take_number(line, UINT64_MAX);
    return true;
}

static bool read_symbol(pd_extract_reader *self, pd_cursor *line) {
    pd_symbol *symbol = pd_arena_new(self->loading->arena, pd_symbol, 1);
    if (!symbol) return false;
    symbol->declaration_line = (uint32_t)take_number(line, UINT32_MAX);
    symbol->name = take_text(self, line);
    if (line->left) symbol->mangled_name = take_text(self, line);
    return pd_array_push(&self->symbols, symbol);
}

static bool read_path(pd_extract_reader *self, pd_cursor *line) {
    pd_name *path = pd_arena_new(self->loading->arena, pd_name, 1);
    if (path) *path = (pd_name){take_text(self, line), (uint32_t)self->paths.count};
    return path && pd_array_push(&self->paths, path);
}

/* Outputs tell lines apart by their addresses, so each is made once. */
static bool take_source_line(pd_extract_reader *self, pd_cursor *line,
                             const pd_source_line **found) {
    const pd_name *path = take_item(line, &self->paths);
    uint32_t number = (uint32_t)take_number(line, UINT32_MAX);
    if (!path) return true;
    uint64_t key = (uint64_t)path->index << 32 | number;
    if (!pd_map_get(&self->line_by_key, key)) {
        pd_source_line *made = pd_arena_new(self->loading->arena, pd_source_line, 1);
        if (!made || !pd_array_push(&self->lines, made) ||
            !pd_map_set(&self->line_by_key, key, (uint32_t)self->lines.count)) {
            return false;
        }
        *made = (pd_source_line){path->text, number};
    }
    *found = self->lines.items[pd_map_get(&self->line_by_key, key) - 1];
    return true;
}

static bool read_place(pd_extract_reader *self, pd_cursor *line) {
    uint64_t symbol_offset = take_number(line, UINT64_MAX);
    self->levels.count = 0;
    do {
        pd_source_level level = {.symbol = take_item(line, &self->symbols)};
        if (!take_source_line(self, line, &level.line) || !pd_array_push(&self->levels, level)) {
            return false;
        }
        if (line->left && (!level.symbol || self->levels.count == MOST_LEVELS)) fail(line);
    } while (line->left);
    size_t size = self->levels.count * sizeof *self->levels.items;
    pd_source_place *place = pd_arena_alloc(self->loading->arena, 1, sizeof *place + size);
    if (!place) return false;
    *place = (pd_source_place){symbol_offset, (uint32_t)self->levels.count};
    memcpy(place->levels, self->levels.items, size);
    return pd_array_push(&self->places, place);
}

static pd_draft_recovery take_recovery(pd_extract_reader *self, pd_cursor *line) {
    pd_draft_recovery recovery = {.kind = take_choice(line, pd_recovery_kind_words)};
    if (recovery.kind == PD_IS_REGISTER_OFFSET) {
        recovery.source = (unsigned)take_number(line, PD_COLUMN_COUNT - 1);
    }
    if (recovery.kind >= PD_AT_EXPRESSION) {
        recovery.expression = take_bytes(self, line);
    } else if (recovery.kind >= PD_AT_CFA_OFFSET) {
        recovery.offset = take_signed(line);
    }
    return recovery;
}

static bool read_rule(pd_extract_reader *self, pd_cursor *line) {
    pd_rule_draft draft = {.kind = take_choice(line, pd_rule_kind_words)};
    draft.return_column = (uint8_t)take_number(line, PD_COLUMN_COUNT - 1);
    draft.entry_reach = (uint32_t)take_number(line, UINT32_MAX);
    draft.cfa = take_recovery(self, line);
    while (line->left) {
        uint64_t column = take_number(line, PD_COLUMN_COUNT - 1);
        draft.columns[column] = take_recovery(self, line);
    }
    pd_finish_rule(&draft, &self->rule);
    void *rule = pd_arena_alloc(self->loading->arena, self->rule.size, 1);
    if (!rule || self->rule.failed) return false;
    memcpy(rule, self->rule.data, self->rule.size);
    return pd_array_push(&self->rules, rule);
}

static bool read_binary(pd_extract_reader *self, pd_cursor *line) {
    pd_symbol_file *file = pd_loading_new_file(self->loading, PD_FILE_EXTRACT, PD_LITERAL(""));
    pd_extract *extract = file ? calloc(1, sizeof *extract) : NULL;
    if (!extract) return false;
    extract->file_name = self->loading->name;
    extract->recording = self->recording;
    extract->flags = (unsigned)take_number(line, UINT32_MAX);
    file->build_id = pd_build_id_of(take_bytes(self, line));
    extract->inode = take_number(line, UINT64_MAX);
    extract->kernel_address = take_number(line, UINT64_MAX);
    extract->path = take_text(self, line);
    file->name = pd_undeleted_path(extract->path);
    file->base = PD_FROM_FILE_START;
    file->extract = extract;
    self->part = file;
    return true;
}

static bool read_addresses(pd_extract_reader *self, pd_cursor *line, uint64_t start,
                           pd_extracted_address address) {
    while (line->left) {
        address.into_function = take_number(line, UINT64_MAX);
        address.offset = start + address.into_function;
        address.place = take_item(line, &self->places);
        if (!pd_array_push(&self->part->extract->addresses, address)) return false;
    }
    return true;
}

static bool read_function(pd_extract_reader *self, pd_cursor *line) {
    uint64_t start = take_number(line, UINT64_MAX);
    pd_extracted_address model = {.symbol = take_item(line, &self->symbols), .has_function = true};
    self->part->extract->function_count += model.symbol != NULL;
    return read_addresses(self, line, start, model);
}

static bool read_stray(pd_extract_reader *self, pd_cursor *line) {
    return read_addresses(self, line, 0, (pd_extracted_address){0});
}

static bool read_step(pd_extract_reader *self, pd_cursor *line) {
    uint64_t offset = take_number(line, INT64_MAX);
    pd_extracted_step step = {.key = pd_step_key(offset, take_number(line, 1))};
    step.rule = take_item(line, &self->rules);
    step.source = take_choice(line, pd_rule_source_words);
    step.call.kind = (uint8_t)take_choice(line, pd_call_kind_words);
    if (line->left) step.call.distance = take_signed(line);
    if (!step.rule) fail(line);
    return pd_array_push(&self->part->extract->steps, step);
}

static bool read_code(pd_extract_reader *self, pd_cursor *line) {
    if (!self->part->jit_log) self->part->jit_log = calloc(1, sizeof(pd_jit_log));
    pd_jit_log *log = self->part->jit_log;
    if (!log) return false;
    log->clock = PD_JIT_RECORDING;
    pd_placement placement = {.time = take_number(line, UINT64_MAX)};
    placement.start = take_number(line, UINT64_MAX);
    placement.size = (uint32_t)take_number(line, UINT32_MAX);
    placement.code = (uint32_t)take_number(line, UINT32_MAX);
    return pd_array_push(&log->placements, placement);
}

static bool read_end(pd_extract_reader *self, pd_cursor *line) {
    (void)line;
    self->has_ended = true;
    return true;
}

static const struct {
    const char *word;
    bool (*read)(pd_extract_reader *self, pd_cursor *line);
    bool is_of_binary;
} kinds[] = {
    {"function", read_function, true},
    {"step", read_step, true},
    {"place", read_place},
    {"symbol", read_symbol},
    {"stray", read_stray, true},
    {"code", read_code, true},
    {"rule", read_rule},
    {"source", read_path},
    {"binary", read_binary},
    {"recording", read_recording},
    {"end", read_end},
};

void pd_read_extract_line(pd_extract_reader *reader, pd_cursor line) {
    pd_bytes word = pd_take_word(&line);
    reader->is_damaged |= reader->has_ended;
    for (size_t i = 0; i < PD_COUNT(kinds) && !reader->is_damaged; i++) {
        if (!pd_bytes_equal(word, pd_bytes_of(kinds[i].word))) continue;
        if (kinds[i].is_of_binary && !reader->part) {
            fail(&line);
        } else if (!kinds[i].read(reader, &line) || reader->scratch.failed) {
            reader->loading->is_out_of_memory = true;
        }
        reader->is_damaged = line.overrun;
        return;
    }
}

/* What is left of a damaged extract could give wrong stacks, so none of it is used. */
const char *pd_finish_extract(pd_extract_reader *reader) {
    pd_loading *loading = reader->loading;
    for (size_t i = 1; i < loading->files.count; i++) {
        pd_extract *extract = loading->files.items[i]->extract;
        loading->is_out_of_memory |= !extract || !pd_extract_sort(extract);
    }
    bool is_whole = reader->has_ended && !reader->is_damaged;
    return is_whole ? NULL : "is an extract of symbols that is damaged or cut short";
}

pd_extract_reader *pd_extract_reader_new(pd_loading *loading) {
    pd_extract_reader *reader = calloc(1, sizeof *reader);
    if (reader) reader->loading = loading;
    return reader;
}

void pd_extract_reader_free(pd_extract_reader *reader) {
    if (!reader) return;
    numbered *lists[] = {&reader->symbols, &reader->paths, &reader->places, &reader->rules,
                         &reader->lines};
    for (size_t i = 0; i < PD_COUNT(lists); i++) pd_array_free(lists[i]);
    pd_map_free(&reader->line_by_key);
    pd_array_free(&reader->levels);
    pd_buffer_free(&reader->scratch);
    pd_buffer_free(&reader->rule);
    free(reader);
}
