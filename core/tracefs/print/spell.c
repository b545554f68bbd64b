/* Spells out all the texts that a passage can have: see model/spelling.h. */
#include "base/scan.h"
#include "tracefs/print/passage.h"
#include "tracefs/print/pointers.h"

static pd_pattern_places spell_hex(const pd_spelling *spelling, pd_pattern_places from) {
    return pd_spell_run(spelling, pd_spell_text(spelling, from, PD_LITERAL("0x")), PD_HEX_DIGITS);
}

/* A label has no space around it, so a word may come with its own spaces or without them. */
static pd_pattern_places spell_word(pd_spelling *spelling, pd_pattern_places from, pd_bytes word) {
    pd_bytes core = pd_scan_trimmed(word);
    if (core.size == word.size) return pd_spell_word(spelling, from, word);
    from = pd_spell_word(spelling, from | pd_spell_run(spelling, from, " \t\n"), core);
    return from | pd_spell_run(spelling, from, " \t\n");
}

/* Any of the names, in their order; and then the bits that have no name. */
static pd_pattern_places spell_flags(const pd_expr *expr, pd_spelling *spelling,
                                     pd_pattern_places from) {
    pd_pattern_places to = from;
    for (size_t i = 0; i < expr->names.count; i++) {
        pd_pattern_places after = spell_word(spelling, from, expr->names.items[i].text);
        to |= after;
        from |= pd_spell_text(spelling, after, expr->operands[1]->literal);
    }
    return to | spell_hex(spelling, from);
}

static pd_pattern_places spell_string(const pd_expr *expr, pd_spelling *spelling,
                                      pd_pattern_places from) {
    pd_pattern_places to = 0;
    for (; expr->op == PD_EXPR_CHOICE; expr = expr->operands[2]) {
        to |= spell_string(expr->operands[1], spelling, from);
    }
    if (expr->op == PD_EXPR_LITERAL) return to | spell_word(spelling, from, expr->literal);
    if (expr->op == PD_EXPR_FLAGS) return to | spell_flags(expr, spelling, from);
    if (expr->op != PD_EXPR_SYMBOLIC) return to | pd_spell_anything(spelling, from);
    for (size_t i = 0; i < expr->names.count; i++) {
        to |= spell_word(spelling, from, expr->names.items[i].text);
    }
    return to | spell_hex(spelling, from);
}

static pd_pattern_places spell_character(const pd_expr *expr, pd_spelling *spelling,
                                         pd_pattern_places from) {
    if (expr->op == PD_EXPR_CHOICE) {
        return spell_character(expr->operands[1], spelling, from) |
               spell_character(expr->operands[2], spelling, from);
    }
    if (expr->op != PD_EXPR_CONSTANT) return pd_spell_anything(spelling, from);
    uint8_t byte = (uint8_t)expr->value;
    return spell_word(spelling, from, (pd_bytes){&byte, byte != 0});
}

/* %pI4, %pI6c, %pISc and %pISpc. A socket that has no address yet prints nothing. */
static pd_pattern_places spell_address(pd_bytes extension, pd_spelling *spelling,
                                       pd_pattern_places from) {
    if (extension.data[1] == '4') {
        spelling->example = "192.0.2.1";
        return pd_spell_ipv4(spelling, from);
    }
    if (extension.data[1] == '6') {
        spelling->example = "2001:db8::1";
        return pd_spell_ipv6(spelling, from);
    }
    pd_pattern_places host = pd_spell_ipv4(spelling, from);
    if (extension.data[2] == 'c') {
        spelling->example = "192.0.2.1 or 2001:db8::1";
        return from | host | pd_spell_ipv6(spelling, from);
    }
    spelling->example = "192.0.2.1:80 or [2001:db8::1]:80";
    pd_pattern_places inside = pd_spell_text(spelling, from, PD_LITERAL("["));
    host |= pd_spell_text(spelling, pd_spell_ipv6(spelling, inside), PD_LITERAL("]"));
    return from | pd_spell_run(spelling, pd_spell_text(spelling, host, PD_LITERAL(":")),
                               PD_DECIMAL_DIGITS);
}

static pd_pattern_places spell_extension(pd_bytes extension, pd_spelling *spelling,
                                         pd_pattern_places from, bool has_namer) {
    uint8_t kind = extension.data[0];
    if (pd_extension_names_code(extension)) {
        pd_pattern_places named = has_namer ? pd_spell_anything(spelling, from) : 0;
        if (kind != 's' && kind != 'f')
            named = spell_hex(spelling, pd_spell_text(spelling, named, PD_LITERAL("+")));
        return named | spell_hex(spelling, from);
    }
    if (kind == 'e' || kind == 'a') return pd_spell_anything(spelling, from);
    static const char *const addresses[] = {"I4", "I6c", "ISc", "ISpc"};
    for (size_t i = 0; i < PD_COUNT(addresses); i++) {
        if (pd_bytes_equal(extension, pd_bytes_of(addresses[i])))
            return spell_address(extension, spelling, from);
    }
    return from | pd_spell_run(spelling, from, PD_HEX_DIGITS " ,-.:[]/%");
}

static pd_pattern_places spell_conversion(const pd_print_piece *piece, pd_spelling *spelling,
                                          pd_pattern_places from, bool has_namer) {
    if (piece->precision || piece->layout.precision >= 0) return pd_spell_anything(spelling, from);
    switch (piece->show) {
    case PD_SHOW_STRING:
        return spell_string(&piece->argument, spelling, from);
    case PD_SHOW_CHARACTER:
        return spell_character(&piece->argument, spelling, from);
    case PD_SHOW_EXTENSION:
        return spell_extension(piece->extension, spelling, from, has_namer);
    case PD_SHOW_SIGNED:
    case PD_SHOW_UNSIGNED:
        return pd_spell_run(spelling, from, PD_DECIMAL_DIGITS "+");
    default:
        return pd_spell_run(spelling, from, PD_HEX_DIGITS "xX(nil)");
    }
}

pd_pattern_places pd_print_spell_passage(pd_print_passage passage, pd_spelling *spelling,
                                         pd_pattern_places from, bool has_namer) {
    for (const pd_print_piece *piece = passage.first; piece < passage.end; piece++) {
        pd_bytes joint = piece->literal;
        if (piece > passage.first) {
            from = pd_spell_text(spelling, from, joint) |
                   pd_spell_text(spelling, from, pd_scan_trimmed(joint));
        }
        if (piece->has_layout) from |= pd_spell_run(spelling, from, " ");
        from = spell_conversion(piece, spelling, from, has_namer);
        if (piece->has_layout) from |= pd_spell_run(spelling, from, " ");
    }
    return from;
}
