#include "symbols/unwind/go_table.h"

#include "base/leb128.h"

#define MAGIC_OF_1_18 0xfffffff0U
#define MAGIC_OF_1_20 0xfffffff1U

enum { LONGEST_HEADER = 72, LONGEST_STEPS = 1 << 16, PAIR_SIZE = 8 };
/* Places in a function's entry. From Go 1.20, a line number comes before the flags. */
enum { STEPS_AT = 16, FLAGS_AT = 37, LINE_SIZE = 4 };
enum { FLAG_TOPFRAME = 1, FLAG_SPWRITE = 2 };

typedef struct {
    pd_reads *reads;
    const pd_section *section;
    uint32_t magic;
    uint8_t instruction_size;
    uint64_t function_count;
    uint64_t text; /* The address that the functions' offsets count from. */
    uint64_t steps_at;
    uint64_t functions_at;
} table;

static pd_cursor cursor_at(const table *self, uint64_t offset, uint64_t size) {
    return pd_cursor_over(pd_section_bytes(self->reads, self->section, offset, size),
                          self->section->swap);
}

static bool read_header(const pd_symbol_file *file, table *self) {
    pd_cursor header = cursor_at(self, 0, LONGEST_HEADER);
    size_t word = self->section->word_size;
    self->magic = pd_take_u32(&header);
    pd_skip(&header, 2);
    self->instruction_size = pd_take_u8(&header);
    pd_skip(&header, 1);
    self->function_count = pd_take_uint(&header, word);
    pd_skip(&header, word);
    self->text = pd_take_uint(&header, word);
    pd_skip(&header, 3 * word);
    self->steps_at = pd_take_uint(&header, word);
    self->functions_at = pd_take_uint(&header, word);
    /* Where the address is left out, only a program without C code in it has a known one. */
    const pd_section *text = pd_find_section(file, ".text");
    if (!self->text && text && !pd_find_section(file, ".eh_frame")) self->text = text->address;
    return !header.overrun && self->text && self->function_count < UINT32_MAX &&
           (self->magic == MAGIC_OF_1_18 || self->magic == MAGIC_OF_1_20);
}

/* Pairs of a function's start and its entry's place, sorted. One more start ends the last. */
static bool find_entry(const table *self, uint64_t address, uint64_t *start, uint64_t *entry_at) {
    pd_cursor pairs = cursor_at(self, self->functions_at, self->function_count * PAIR_SIZE + 4);
    if (pairs.left != self->function_count * PAIR_SIZE + 4) return false;
    size_t low = 0;
    for (size_t high = (size_t)self->function_count + 1; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (self->text + pd_load_u32(pairs.at + middle * PAIR_SIZE, pairs.swap) <= address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == 0 || low > self->function_count) return false;
    pd_skip(&pairs, (low - 1) * PAIR_SIZE);
    *start = self->text + pd_take_u32(&pairs);
    *entry_at = self->functions_at + pd_take_u32(&pairs);
    return true;
}

/* Each step is a change of the size, in zigzag form, and then the length of code that has it. */
static bool find_frame_size(const table *self, uint32_t steps_at, uint64_t into, int32_t *size) {
    pd_cursor steps = cursor_at(self, self->steps_at + steps_at, LONGEST_STEPS);
    uint32_t value = UINT32_MAX;
    for (uint64_t end = 0; end <= into;) {
        uint32_t change = (uint32_t)pd_take_uleb(&steps);
        if (steps.overrun || (change == 0 && end > 0)) return false;
        value += (0 - (change & 1)) ^ change >> 1;
        end += (uint64_t)(uint32_t)pd_take_uleb(&steps) * self->instruction_size;
    }
    *size = (int32_t)value;
    return *size >= 0;
}

bool pd_find_go_frame(pd_reads *reads, const pd_symbol_file *file, uint64_t address,
                      pd_go_frame *frame) {
    table self = {reads, pd_find_section(file, ".gopclntab")};
    if (!self.section) self.section = pd_find_section(file, ".data.rel.ro.gopclntab");
    uint64_t entry_at = 0;
    if (!self.section || !read_header(file, &self) ||
        !find_entry(&self, address, &frame->start, &entry_at)) {
        return false;
    }
    size_t flags_at = FLAGS_AT + (self.magic == MAGIC_OF_1_18 ? 0 : LINE_SIZE);
    pd_cursor entry = cursor_at(&self, entry_at, flags_at + 1);
    if (entry.left <= flags_at) return false;
    /* The byte before the flags numbers the runtime's special functions, among them each one that
     * starts a stack. The signal handler has the same flag and no number, and does have callers. */
    frame->is_outermost = entry.at[flags_at] & FLAG_TOPFRAME && entry.at[flags_at - 1];
    frame->switches_stacks = entry.at[flags_at] & FLAG_SPWRITE;
    uint32_t steps_at = pd_load_u32(entry.at + STEPS_AT, entry.swap);
    return steps_at && find_frame_size(&self, steps_at, address - frame->start, &frame->frame_size);
}

/* Where there is a link register, Go saves it at the bottom of the frame. */
void pd_draft_go_rule(const pd_processor *processor, const pd_go_frame *frame,
                      pd_rule_draft *draft) {
    pd_draft_entry_rule(processor, frame->is_outermost ? PD_RULE_OUTERMOST : PD_RULE_EXACT, draft);
    draft->cfa.offset += frame->frame_size;
    if (frame->frame_size && processor->link != PD_NO_COLUMN) {
        draft->columns[processor->link] = pd_at_cfa(-(int64_t)frame->frame_size);
    }
    /* The callers are on another stack, so the frame has no known address. */
    if (frame->switches_stacks) draft->cfa.kind = PD_UNDEFINED;
}
