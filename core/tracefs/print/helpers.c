#include "tracefs/print/helpers.h"

#include "base/digits.h"
#include "base/simd.h"
#include "tracefs/catalog.h"
#include "tracefs/print/program.h"

PD_HOT_INLINE void add_padded(pd_bytes text, pd_buffer *out) {
    uint8_t *at = pd_buffer_reserve(out, text.size);
    if (at) pd_buffer_commit(out, pd_copy_padded(at, text.data, text.size));
}

static void add_prefixed_hex(uint64_t value, pd_buffer *out) {
    pd_buffer_add_text(out, "0x");
    pd_buffer_add_hex(out, value);
}

static void add_flags(const pd_expr *expr, pd_print_event *event, pd_buffer *out) {
    uint64_t flags = pd_expr_integer(expr->operands[0], event);
    pd_bytes separator = expr->operands[1]->literal;
    size_t start = out->size;
    const pd_named_value *name = expr->names.items;
    for (size_t left = flags ? expr->names.count : 0; left > 0; left--, name++) {
        if ((flags & name->value) != name->value) continue;
        flags &= ~name->value;
        add_padded(name->text, out);
        if (!flags || out->size - start > PD_PRINT_MAX_TEXT) return;
        if (separator.size) add_padded(separator, out);
    }
    if (flags) add_prefixed_hex(flags, out);
}

static void add_symbolic(const pd_expr *expr, pd_print_event *event, pd_buffer *out) {
    uint64_t value = pd_expr_integer(expr->operands[0], event);
    for (size_t i = 0; i < expr->names.count; i++) {
        if (expr->names.items[i].value != value) continue;
        add_padded(expr->names.items[i].text, out);
        return;
    }
    add_prefixed_hex(value, out);
}

void pd_print_add_hex(pd_bytes bytes, uint8_t separator, pd_buffer *out) {
    uint8_t *at = pd_buffer_reserve(out, 3 * bytes.size);
    if (!at) return;
    for (size_t i = 0; i < bytes.size; i++) {
        if (i > 0 && separator) *at++ = separator;
        at = pd_write_hex_digits(at, bytes.data[i], 2, false);
    }
    pd_buffer_commit(out, at);
}

/* The kernel would read on past the array when the count is too large. */
static pd_bytes counted_bytes(const pd_expr *expr, size_t element_size, pd_print_event *event) {
    pd_bytes bytes = pd_expr_bytes(expr->operands[0], event);
    int32_t count = (int32_t)pd_expr_integer(expr->operands[1], event);
    bytes.size = count < 0 ? 0 : PD_MIN((size_t)count, bytes.size / element_size) * element_size;
    return bytes;
}

static void add_numbers(const pd_expr *expr, pd_print_event *event, pd_buffer *out) {
    uint64_t size = pd_expr_integer(expr->operands[2], event);
    if (size != 1 && size != 2 && size != 4 && size != 8) {
        event->is_unknown = true;
        return;
    }
    pd_bytes bytes = counted_bytes(expr, (size_t)size, event);
    pd_buffer_add_byte(out, '{');
    for (size_t at = 0; at < bytes.size; at += (size_t)size) {
        if (at > 0) pd_buffer_add_byte(out, ',');
        add_prefixed_hex(pd_load_uint(bytes.data + at, (size_t)size, event->swap), out);
    }
    pd_buffer_add_byte(out, '}');
}

static bool has_bit(pd_bytes words, size_t bit, const pd_print_event *event) {
    size_t byte = bit / 8 ^ (event->swap ? event->format->long_size - 1U : 0);
    return byte < words.size && words.data[byte] >> bit % 8 & 1;
}

static void add_bit_list(pd_bytes words, size_t count, const pd_print_event *event,
                         pd_buffer *out) {
    size_t start = out->size;
    for (size_t bit = 0; bit < count; bit++) {
        if (!has_bit(words, bit, event)) continue;
        size_t first = bit;
        while (bit + 1 < count && has_bit(words, bit + 1, event)) bit++;
        if (out->size > start) pd_buffer_add_byte(out, ',');
        pd_buffer_add_decimal(out, first);
        if (bit == first) continue;
        pd_buffer_add_byte(out, '-');
        pd_buffer_add_decimal(out, bit);
    }
}

void pd_print_add_bitmap(pd_bytes words, uint64_t bit_count, bool as_list,
                         const pd_print_event *event, pd_buffer *out) {
    size_t count = (size_t)PD_MIN(bit_count, (uint64_t)words.size * 8);
    if (as_list) {
        add_bit_list(words, count, event, out);
        return;
    }
    for (size_t digit = (count + 3) / 4; digit-- > 0;) {
        unsigned value = 0;
        for (size_t bit = PD_MIN(4 * digit + 4, count); bit-- > 4 * digit;) {
            value = value << 1 | has_bit(words, bit, event);
        }
        pd_buffer_add_hex(out, value);
        if (digit > 0 && digit % 8 == 0) pd_buffer_add_byte(out, ',');
    }
}

/* A string that the recording does not hold is shown by its address, as perf does. */
static void add_kernel_string(uint64_t address, const pd_print_event *event, pd_buffer *out) {
    const pd_bytes *text = pd_tracefs_find_string(event->format->catalog, address);
    if (text) {
        add_padded(*text, out);
    } else {
        pd_buffer_add_hex(out, address);
    }
}

void pd_print_add_string(const pd_expr *expr, pd_print_event *event, pd_buffer *out) {
    expr = pd_expr_chosen(expr, event);
    if (expr->op == PD_EXPR_LITERAL) {
        add_padded(expr->literal, out);
    } else if (expr->op == PD_EXPR_DYNAMIC) {
        add_padded(pd_padded_until_nul(pd_expr_locate(expr, event)), out);
    } else if (expr->class == PD_CLASS_ARRAY) {
        add_padded(pd_padded_until_nul(pd_expr_bytes(expr, event)), out);
    } else if (pd_expr_is_number(expr)) {
        pd_int_type word = {event->format->long_size, false};
        add_kernel_string(pd_int_convert(pd_expr_integer(expr, event), word), event, out);
    } else if (expr->op == PD_EXPR_FLAGS) {
        add_flags(expr, event, out);
    } else if (expr->op == PD_EXPR_SYMBOLIC) {
        add_symbolic(expr, event, out);
    } else if (expr->op == PD_EXPR_NUMBERS) {
        add_numbers(expr, event, out);
    } else if (expr->op == PD_EXPR_HEX || expr->op == PD_EXPR_HEX_STRING) {
        pd_print_add_hex(counted_bytes(expr, 1, event), expr->op == PD_EXPR_HEX ? ' ' : 0, out);
    } else {
        pd_print_add_bitmap(pd_expr_bytes(expr->operands[0], event), UINT64_MAX,
                            expr->op == PD_EXPR_CPU_LIST, event, out);
    }
}
