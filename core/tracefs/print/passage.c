#include "tracefs/print/passage.h"

#include "base/scan.h"
#include "tracefs/print/pointers.h"

/* What conversions read, and what they do with it. */
typedef struct {
    const pd_tracefs_field *field; /* The last that was met. */
    uint32_t bytes_read;           /* Counted again for each reading. */
    uint32_t text_count;           /* Of the literal texts that may be shown. */
    bool has_others;               /* More than one field, or something that is not recorded. */
    bool has_words;                /* Something other than digits is shown. */
    bool has_table;                /* Names are looked up, or bytes are decoded. */
    bool has_key;                  /* Such as a "name=" that introduces what follows. */
    bool has_truth;                /* The word "true". */
    bool has_order;                /* It compares with < or >. */
    bool has_quantity;             /* It divides, as for a change of unit. */
    bool has_part;                 /* It masks or shifts. */
} usage;

static const pd_tracefs_field *field_at(const pd_tracefs_format *format, uint32_t offset,
                                        uint32_t size) {
    for (const pd_tracefs_field *field = format->fields;
         field < format->fields + format->field_count; field++) {
        bool is_inside = field->place == PD_PLACE_FIXED
                             ? offset + (uint64_t)size <= field->offset + field->size
                             : field->place == PD_PLACE_TRAILING;
        if (offset >= field->offset && is_inside) return field;
    }
    return NULL;
}

static void note_field(usage *used, const pd_tracefs_field *field, uint32_t size) {
    used->has_others |= !field || (used->field && used->field != field);
    used->field = field;
    used->bytes_read += PD_MIN(size, PD_TRACEFS_MAX_FIELD_END / 16);
}

static void note_reads(usage *used, const pd_expr *expr, const pd_tracefs_format *format) {
    if (!expr || used->has_others) return;
    uint8_t op = expr->op;
    if (op == PD_EXPR_LOAD || op == PD_EXPR_SLICE) {
        uint32_t size = op == PD_EXPR_LOAD ? expr->type.size : expr->place.size;
        note_field(used, field_at(format, expr->place.offset, size), size);
    } else if (op == PD_EXPR_DYNAMIC) {
        const pd_tracefs_field *field = expr->dynamic.field;
        bool is_own_and_whole = field >= format->fields && field->size == PD_LOCATOR_SIZE;
        note_field(used, is_own_and_whole ? field : NULL, UINT32_MAX);
    }
    used->has_order |= op >= PD_EXPR_LESS && op <= PD_EXPR_GREATER_OR_EQUAL;
    used->has_quantity |= op == PD_EXPR_DIVIDE || op == PD_EXPR_REMAINDER;
    used->has_part |= op == PD_EXPR_AND || op == PD_EXPR_SHIFT_RIGHT;
    for (size_t i = 0; i < PD_COUNT(expr->operands); i++) {
        note_reads(used, expr->operands[i], format);
    }
}

static bool has_name_byte(pd_bytes text) {
    for (size_t i = 0; i < text.size; i++) {
        if (pd_is_name_byte(text.data[i])) return true;
    }
    return false;
}

/* Looks at each text that `%s` may be given. */
static void note_string(usage *used, const pd_expr *expr) {
    for (; expr->op == PD_EXPR_CHOICE; expr = expr->operands[2]) {
        note_string(used, expr->operands[1]);
    }
    if (expr->op == PD_EXPR_LITERAL) {
        pd_bytes text = pd_scan_trimmed(expr->literal);
        used->has_words |= has_name_byte(text);
        used->has_key |= text.size && strchr("=:", text.data[text.size - 1]);
        used->has_truth |= pd_bytes_equal(text, PD_LITERAL("true"));
        used->text_count++;
        return;
    }
    bool is_named = expr->op == PD_EXPR_FLAGS || expr->op == PD_EXPR_SYMBOLIC;
    bool is_text_already = used->field->kind == PD_KIND_TEXT && expr->class == PD_CLASS_ARRAY;
    bool is_decoded = is_named ? expr->names.count > 0
                               : expr->op != PD_EXPR_UNKNOWN && expr->op != PD_EXPR_CONSTANT &&
                                     expr->op != PD_EXPR_NUMBERS && !is_text_already;
    used->has_words |= is_decoded;
    used->has_table |= is_decoded;
}

static void note_piece(usage *used, const pd_print_piece *piece, const pd_tracefs_format *format) {
    note_reads(used, piece->width, format);
    note_reads(used, piece->precision, format);
    note_reads(used, &piece->argument, format);
    if (!used->field || used->has_others) return;
    if (piece->show == PD_SHOW_STRING) note_string(used, &piece->argument);
    bool is_decoded = piece->show == PD_SHOW_EXTENSION &&
                      pd_extension_makes_label(piece->extension, &piece->argument);
    used->has_words |= is_decoded || piece->show == PD_SHOW_CHARACTER;
    used->has_table |= is_decoded;
}

/* A conversion that shows a field as the number that it is. */
static bool is_plain_number(const pd_print_piece *piece, const usage *used) {
    return piece->show < PD_SHOW_CHARACTER && !used->has_part && !used->field->is_sequence;
}

static bool is_made_of(pd_bytes text, const char *alphabet) {
    for (size_t i = 0; i < text.size; i++) {
        if (!text.data[i] || !strchr(alphabet, text.data[i])) return false;
    }
    return true;
}

/* `key=`, `key: ` or `key ` at the end of a literal gives `key`. */
static pd_bytes key_before(const pd_print_piece *piece) {
    pd_bytes text = piece->literal;
    while (text.size && is_made_of((pd_bytes){text.data + text.size - 1, 1}, "=: \t([<{'\"")) {
        text.size--;
    }
    size_t start = text.size;
    while (start && pd_is_name_byte(text.data[start - 1])) start--;
    return (pd_bytes){text.data + start, text.size - start};
}

static bool contains(pd_bytes text, pd_bytes part) {
    for (size_t at = 0; part.size && at + part.size <= text.size; at++) {
        size_t same = 0;
        while (same < part.size && (text.data[at + same] | 0x20) == (part.data[same] | 0x20))
            same++;
        if (same == part.size) return true;
    }
    return false;
}

/* Whether the text around the passage goes on in the same word, as in "%slocked". */
static bool is_inside_word(pd_print_passage passage) {
    pd_bytes before = passage.first->literal;
    pd_bytes after = passage.end->literal;
    return (before.size && pd_is_letter(before.data[before.size - 1])) ||
           (after.size && pd_is_letter(after.data[0]));
}

/* How surely a passage stands for its whole field. */
typedef enum {
    NO_LABEL,
    SOME_BITS, /* It is a label only if nothing else is said of the field. */
    WHOLE_VALUE,
    NAMED_AS_FIELD,
} passage_rank;

/* One bit, or whether a number is zero, put into one of two words. */
static bool is_either_or(pd_print_passage passage, const usage *used) {
    return passage.end - passage.first == 1 && !used->has_table && used->text_count <= 2;
}

static bool puts_into_words(pd_print_passage passage, const usage *used) {
    const pd_tracefs_field *field = used->field;
    if (used->bytes_read < field->size && field->is_sequence) return false;
    if (used->has_key || (!used->has_table && is_inside_word(passage))) return false;
    if (used->has_truth && field->kind == PD_KIND_BOOL) return false;
    /* `size > 4096 ? "large" : "small"` is a remark on a number, and not its name. */
    if (used->has_order) return false;
    /* Numbers make a label as parts of a name, such as the 254,0 of a device. */
    return used->has_words || (passage.end - passage.first > 1 && !used->has_quantity &&
                               !field->is_array && passage.first->show < PD_SHOW_POINTER);
}

static passage_rank rank_of(pd_print_passage passage, const usage *used) {
    if (!puts_into_words(passage, used)) return NO_LABEL;
    if (contains(used->field->name, key_before(passage.first))) return NAMED_AS_FIELD;
    if (!used->has_part) return WHOLE_VALUE;
    return is_either_or(passage, used) ? NO_LABEL : SOME_BITS;
}

/* Takes the pieces after the first that continue its passage. */
static const pd_print_piece *find_end(const pd_print_piece *first, usage *used,
                                      const pd_tracefs_format *format) {
    const pd_print_piece *piece = first + 1;
    for (; piece->show != PD_SHOW_NOTHING; piece++) {
        usage own = {0};
        note_piece(&own, piece, format);
        if (own.has_others || own.field != used->field || is_plain_number(piece, &own)) break;
        bool joins_words = used->has_words && piece->show >= PD_SHOW_CHARACTER;
        /* Commas between an array's elements make a list, and not a name. */
        const char *joints = joins_words ? ",:./|- " : used->field->is_sequence ? ":.-" : ",:./|-";
        if (!is_made_of(piece->literal, joints)) break;
        note_piece(used, piece, format);
    }
    return piece;
}

typedef struct {
    uint8_t rank;      /* The best passage's. */
    bool is_either_or; /* Likewise. */
    bool is_number;    /* It is also shown in decimal. */
    uint32_t mentions; /* The passages that read it, apart from one that shows all of it in hex. */
} field_findings;

/* Returns the piece after the passage that starts here. */
static const pd_print_piece *consider(const pd_print_piece *first, const pd_tracefs_format *format,
                                      field_findings *findings, pd_print_passage *best) {
    usage used = {0};
    note_piece(&used, first, format);
    if (!used.field || used.has_others) return first + 1;
    size_t position = (size_t)(used.field - format->fields);
    field_findings *found = &findings[position];
    if (is_plain_number(first, &used)) {
        found->is_number |= first->show <= PD_SHOW_UNSIGNED;
        return first + 1;
    }
    pd_print_passage passage = {first, find_end(first, &used, format)};
    passage_rank rank = rank_of(passage, &used);
    found->mentions++;
    if (rank > found->rank) {
        found->rank = (uint8_t)rank;
        found->is_either_or = is_either_or(passage, &used);
        best[position] = passage;
    }
    return passage.end;
}

static bool is_doubtful(const field_findings *found) {
    if (found->rank == SOME_BITS) return found->mentions > 1 || found->is_number;
    return found->is_either_or && found->is_number;
}

bool pd_print_find_passages(const pd_print_program *program, pd_print_passage *passages) {
    const pd_tracefs_format *format = program->format;
    field_findings *findings = calloc(format->field_count + 1, sizeof *findings);
    if (!findings) return false;
    for (const pd_print_piece *piece = program->pieces; piece->show != PD_SHOW_NOTHING;) {
        piece = consider(piece, format, findings, passages);
    }
    for (size_t i = 0; i < format->field_count; i++) {
        if (is_doubtful(&findings[i])) passages[i] = (pd_print_passage){0};
    }
    free(findings);
    return true;
}
