/* Addresses with their symbols, binaries and source lines. */
#include "base/inert.h"
#include "model/float_text.h"
#include "output/script/columns.h"
#include "output/script/state.h"

enum { FRAME_ROOM = 128, MOST_CACHED_TEXT = 4 << 20 };

/* Among the fields: a user frame has its offset in its file where its address would be. */
enum { OFFSET_FOR_IP = 1 << 30 };

static const uint8_t unknown_text[sizeof "[unknown]" + PD_PADDING] = "[unknown]";
static const pd_bytes unknown = {unknown_text, sizeof "[unknown]" - 1};

PD_HOT_INLINE uint8_t *write_offset(uint8_t *at, uint64_t offset) {
    return pd_write_hex(PD_WRITE_LITERAL(at, "+0x"), offset);
}

PD_HOT_INLINE pd_bytes name_of(const pd_script *script, const pd_symbol *symbol) {
    if (!symbol) return unknown;
    bool is_mangled = script->flags & PD_SCRIPT_MANGLED && symbol->mangled_name.size;
    return is_mangled ? symbol->mangled_name : symbol->name;
}

/* Where the line is unknown, perf shows the binary and the offset in it. */
PD_COLD void add_source_line(const pd_script *script, const pd_frame *frame, pd_buffer *out) {
    if (!frame->line && !frame->binary) return;
    pd_buffer_add_text(out, "\n  ");
    if (!frame->line) {
        pd_buffer_add_inert(out, pd_base_name(frame->binary->path));
        pd_buffer_printf(out, "[%llx]", (unsigned long long)frame->binary_offset);
        return;
    }
    pd_bytes file = frame->line->file;
    pd_buffer_add_inert(out,
                        script->flags & PD_SCRIPT_FULL_SOURCE_PATH ? file : pd_base_name(file));
    pd_buffer_add_byte(out, ':');
    pd_buffer_add_decimal(out, frame->line->number);
}

/* `lead` comes before the address, if `fields` has that. */
static void add_frame(const pd_script *script, const pd_frame *frame, uint32_t fields, uint8_t lead,
                      pd_buffer *out) {
    pd_bytes symbol = name_of(script, frame->symbol);
    pd_bytes binary = frame->binary ? frame->binary->path : unknown;
    uint8_t *at = pd_buffer_reserve(out, FRAME_ROOM + symbol.size + binary.size);
    if (PD_UNLIKELY(!at)) return;
    if (fields & PD_SCRIPT_IP) {
        *at++ = lead;
        bool is_offset = fields & OFFSET_FOR_IP && !frame->is_kernel;
        at = pd_write_address_column(at, is_offset ? frame->binary_offset : frame->address);
        if (fields & PD_SCRIPT_SYM) *at++ = ' ';
    }
    size_t start = (size_t)(at - out->data);
    bool is_printable = true;
    if (fields & PD_SCRIPT_SYM) {
        is_printable = !frame->symbol || pd_is_printable(symbol);
        at = pd_copy_padded(at, symbol.data, symbol.size);
        if (frame->symbol && frame->has_address && fields & PD_SCRIPT_SYMOFF) {
            at = write_offset(at, frame->symbol_offset);
        }
    }
    if (fields & PD_SCRIPT_DSO && !frame->is_inline) {
        is_printable &= pd_is_printable(binary);
        at = pd_copy_padded(PD_WRITE_LITERAL(at, " ("), binary.data, binary.size);
        /* The kernel and a JIT's map are not files, so their frames have no offset. */
        if (PD_UNLIKELY(fields & PD_SCRIPT_DSOFF) && frame->binary && !frame->is_kernel &&
            frame->has_address && !pd_bytes_start_with(binary, PD_LITERAL("/tmp/perf-"))) {
            at = write_offset(at, frame->binary_offset);
        }
        *at++ = ')';
    }
    pd_buffer_commit(out, at);
    if (PD_UNLIKELY(!is_printable)) pd_buffer_make_inert(out, start, PD_KEEP_NO_CONTROLS);
    if (PD_UNLIKELY(fields & PD_SCRIPT_SRCLINE)) add_source_line(script, frame, out);
    if (frame->is_inline) pd_buffer_add_text(out, " (inlined)");
}

/* The cached line of a frame. A profile has few distinct frames, and each occurs many times. */
typedef struct {
    uint64_t address;
    uint64_t binary_offset;
    const pd_binary *binary;
    const pd_symbol *symbol;
    const pd_source_line *source;
    uint32_t fields;
    uint32_t size;
    bool is_inline;
    uint8_t text[];
} cached_line;

PD_HOT_INLINE uint64_t hash_of(const pd_frame *frame) {
    uint64_t pointers = (uintptr_t)frame->symbol + (uintptr_t)frame->line + frame->is_inline;
    return (frame->address + (pointers << 24)) * PD_HASH_MULTIPLIER;
}

PD_HOT_INLINE bool holds(const cached_line *line, const pd_frame *frame, uint32_t fields) {
    return line->address == frame->address && line->binary_offset == frame->binary_offset &&
           line->symbol == frame->symbol && line->binary == frame->binary &&
           line->source == frame->line && line->fields == fields &&
           line->is_inline == frame->is_inline;
}

/* NULL when out of memory. */
PD_COLD const cached_line *add_to_cache(pd_script *script, const pd_frame *frame, uint32_t fields) {
    pd_recent *lines = &script->lines;
    cached_line *line =
        pd_recent_add(lines, hash_of(frame), offsetof(cached_line, text), MOST_CACHED_TEXT);
    if (!line) return NULL;
    size_t start = lines->items.size;
    add_frame(script, frame, fields, '\t', &lines->items);
    pd_buffer_add_byte(&lines->items, '\n');
    if (lines->items.failed) return NULL;
    line = pd_recent_find(lines, hash_of(frame));
    line->address = frame->address;
    line->binary_offset = frame->binary_offset;
    line->binary = frame->binary;
    line->symbol = frame->symbol;
    line->source = frame->line;
    line->fields = fields;
    line->size = (uint32_t)(lines->items.size - start);
    line->is_inline = frame->is_inline;
    return line;
}

static pd_step add_stack(pd_script *script, uint32_t fields) {
    if (!script->lines.tags && !pd_recent_clear(&script->lines)) return PD_STEP_FAILED;
    pd_buffer *out = &script->job->out;
    const pd_frame *frames = script->stack.items;
    size_t count = script->stack.count;
    /* perf has no frame that marks where a stack was cut, and its limit counts no inlined calls. */
    if (count && frames[count - 1].is_cut) count--;
    pd_buffer_add_byte(out, '\n');
    for (size_t i = 0, left = script->max_stack; i < count && left; i++) {
        const pd_frame *frame = &frames[i];
        const cached_line *line = pd_recent_find(&script->lines, hash_of(frame));
        if (PD_UNLIKELY(!line || !holds(line, frame, fields))) {
            line = add_to_cache(script, frame, fields);
            if (!line) return PD_STEP_FAILED;
        }
        uint8_t *at = pd_buffer_reserve(out, line->size);
        if (PD_UNLIKELY(!at)) return PD_STEP_FAILED;
        pd_copy_padded_long(at, line->text, line->size);
        pd_buffer_commit(out, at + line->size);
        left -= !frame->is_inline;
    }
    return PD_STEP_CONTINUE;
}

static pd_step resolve(pd_script *script, const pd_event *event, uint32_t fields, bool is_chain) {
    script->stack.is_literal = true;
    script->stack.wants_lines = fields & PD_SCRIPT_SRCLINE;
    /* As in perf, only a callchain has inlined frames. */
    script->stack.wants_inlines = is_chain && script->flags & PD_SCRIPT_INLINES;
    return script->trace->format->resolve_stack(script->trace, event, &script->stack);
}

static pd_step resolve_one(pd_script *script, const pd_event *event, uint64_t address,
                           unsigned mode, uint32_t fields, pd_frame *frame) {
    pd_event alone = pd_event_at_address(event, address, mode);
    pd_step step = resolve(script, &alone, fields, false);
    bool is_found = step == PD_STEP_CONTINUE && script->stack.count;
    *frame = is_found ? script->stack.items[0] : (pd_frame){.address = address};
    return step;
}

static pd_step add_top_frame(pd_script *script, const pd_event *event, uint32_t fields) {
    if (!(event->flags & PD_HAS_IP)) return PD_STEP_CONTINUE;
    pd_frame frame = {.address = event->ip};
    pd_step step = PD_STEP_CONTINUE;
    if (fields & (PD_SCRIPT_SYM | PD_SCRIPT_DSO | PD_SCRIPT_SRCLINE)) {
        step = resolve_one(script, event, event->ip, event->misc & PD_MODE_MASK, fields, &frame);
    }
    add_frame(script, &frame, fields, ' ', &script->job->out);
    return step;
}

pd_step pd_script_add_frames(pd_script *script, const pd_event *event, uint32_t fields,
                             bool whole_stack) {
    if (!whole_stack) return add_top_frame(script, event, fields);
    pd_step step = resolve(script, event, fields, true);
    if (step != PD_STEP_CONTINUE || (script->stack.count == 0 && !script->perf)) return step;
    const pd_event_type *type = event->shape->type;
    /* The perf that prints offsets has no `dsoff`. */
    if (type && type->read_user_state && !(fields & PD_SCRIPT_DSOFF) &&
        pd_script_settings(script, type->index).prints_offsets) {
        fields |= OFFSET_FOR_IP;
    }
    return add_stack(script, fields);
}

pd_step pd_script_add_place(pd_script *script, const pd_event *event, uint64_t address,
                            uint32_t fields, bool starts_with_space) {
    fields &= ~(uint32_t)(PD_SCRIPT_IP | PD_SCRIPT_SRCLINE);
    if (!(fields & (PD_SCRIPT_SYM | PD_SCRIPT_DSO))) return PD_STEP_CONTINUE;
    /* Nothing says whose address it is. */
    pd_frame frame;
    script->stack.is_uncounted = true;
    pd_step step = resolve_one(script, event, address, PD_MODE_USER, fields, &frame);
    if (step == PD_STEP_CONTINUE && !frame.binary) {
        step = resolve_one(script, event, address, PD_MODE_KERNEL, fields, &frame);
    }
    script->stack.is_uncounted = false;
    if (starts_with_space && fields & PD_SCRIPT_SYM) pd_buffer_add_byte(&script->job->out, ' ');
    add_frame(script, &frame, fields, ' ', &script->job->out);
    return step;
}

pd_step pd_script_find_own_frame(pd_script *script, const pd_event *event, pd_frame *frame) {
    script->stack.is_uncounted = true;
    pd_step step = script->perf && event->flags & PD_HAS_IP
                       ? resolve_one(script, event, event->ip, event->misc & PD_MODE_MASK, 0, frame)
                       : resolve(script, event, 0, false);
    script->stack.is_uncounted = false;
    *frame =
        step == PD_STEP_CONTINUE && script->stack.count ? script->stack.items[0] : (pd_frame){0};
    return step;
}
