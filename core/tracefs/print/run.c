/* printf, for one event. */
#include "base/digits.h"
#include "base/inert.h"
#include "base/scan.h"
#include "base/simd.h"
#include "model/event.h"
#include "model/float_text.h"
#include "tracefs/print/helpers.h"
#include "tracefs/print/passage.h"
#include "tracefs/print/pointers.h"

/* Writes a pointer as the C library does, and therefore as perf does. */
PD_HOT_INLINE uint8_t *write_pointer(uint8_t *at, uint64_t value) {
    return value ? pd_write_hex(PD_WRITE_LITERAL(at, "0x"), value) : PD_WRITE_LITERAL(at, "(nil)");
}

static uint8_t *write_magnitude(uint8_t *at, pd_print_show show, uint64_t value) {
    if (show == PD_SHOW_POINTER) return write_pointer(at, value);
    if (show == PD_SHOW_SIGNED || show == PD_SHOW_UNSIGNED) return pd_write_decimal(at, value);
    if (show != PD_SHOW_OCTAL) {
        return pd_write_hex_digits(at, value, pd_hex_width(value), show == PD_SHOW_UPPER_HEX);
    }
    for (int shift = (63 - __builtin_clzll(value | 1)) / 3 * 3; shift >= 0; shift -= 3) {
        *at++ = (uint8_t)('0' + (value >> shift & 7));
    }
    return at;
}

static uint8_t *write_prefix(uint8_t *at, pd_print_show show, const pd_print_layout *layout,
                             uint64_t value) {
    if (show == PD_SHOW_SIGNED && (int64_t)value < 0) {
        *at++ = '-';
    } else if (show == PD_SHOW_SIGNED && layout->positive_sign) {
        *at++ = layout->positive_sign;
    } else if (layout->is_alternate && value && show >= PD_SHOW_HEX && show <= PD_SHOW_OCTAL) {
        *at++ = '0';
        if (show != PD_SHOW_OCTAL) *at++ = show == PD_SHOW_HEX ? 'x' : 'X';
    }
    return at;
}

static void add_number(pd_print_show show, const pd_print_layout *layout, uint64_t value,
                       pd_buffer *out) {
    uint8_t *start = pd_buffer_reserve(out, PD_DIGITS_ROOM + PD_PRINT_MAX_WIDTH);
    if (!start) return;
    uint8_t *at = write_prefix(start, show, layout, value);
    uint8_t digits[2 * PD_DIGITS_ROOM];
    uint64_t magnitude = show == PD_SHOW_SIGNED && (int64_t)value < 0 ? 0 - value : value;
    ptrdiff_t count = write_magnitude(digits, show, magnitude) - digits;
    bool needs_zero = show == PD_SHOW_POINTER || (show == PD_SHOW_OCTAL && layout->is_alternate);
    if (value == 0 && layout->precision == 0 && !needs_zero) count = 0;
    ptrdiff_t zeros = layout->precision - count - (show == PD_SHOW_OCTAL ? at - start : 0);
    if (layout->precision < 0 && layout->pads_with_zeros && !layout->is_left) {
        zeros = layout->width - count - (at - start);
    }
    for (; zeros > 0 && show != PD_SHOW_POINTER; zeros--) *at++ = '0';
    pd_buffer_commit(out, pd_copy_padded(at, digits, (size_t)count));
}

static void pad(const pd_print_layout *layout, size_t start, pd_buffer *out) {
    size_t size = out->size - start;
    if (size >= (size_t)layout->width) return;
    size_t spaces = (size_t)layout->width - size;
    pd_buffer_fill(out, ' ', spaces);
    if (layout->is_left || out->failed) return;
    memmove(out->data + start + spaces, out->data + start, size);
    memset(out->data + start, ' ', spaces);
}

static void add_conversion(const pd_print_piece *piece, pd_print_event *event, pd_buffer *out) {
    pd_print_layout layout = piece->layout;
    int64_t width = piece->width ? (int64_t)pd_expr_integer(piece->width, event) : layout.width;
    if (pd_extension_takes_width(piece->extension)) {
        int32_t size = piece->width || width ? (int32_t)PD_MAX(width, 0) : -1;
        pd_print_add_extension(piece->extension, &piece->argument, size, event, out);
        return;
    }
    layout.is_left |= width < 0;
    layout.width = (int32_t)PD_MIN(width < 0 ? -width : width, PD_PRINT_MAX_WIDTH);
    if (piece->precision) layout.precision = (int32_t)pd_expr_integer(piece->precision, event);

    size_t start = out->size;
    if (piece->show == PD_SHOW_STRING) {
        pd_print_add_string(&piece->argument, event, out);
        if (layout.precision >= 0) out->size = PD_MIN(out->size, start + (size_t)layout.precision);
    } else if (piece->show == PD_SHOW_EXTENSION) {
        pd_print_add_extension(piece->extension, &piece->argument, -1, event, out);
    } else {
        uint64_t value = pd_int_convert(pd_expr_integer(&piece->argument, event), piece->type);
        layout.precision = PD_MIN(PD_MAX(layout.precision, -1), PD_PRINT_MAX_WIDTH);
        if (piece->show != PD_SHOW_CHARACTER) {
            add_number(piece->show, &layout, value, out);
        } else if ((uint8_t)value) {
            pd_buffer_add_byte(out, (uint8_t)value);
        }
    }
    pad(&layout, start, out);
}

/* NULL when the name has other characters than printable ASCII. */
PD_HOT_INLINE uint8_t *write_name(uint8_t *at, const uint8_t *name, uint32_t size) {
    pd_vector bytes = pd_vector_load(name);
    uint32_t length = (uint32_t)__builtin_ctz(pd_unprintable_mask(bytes) | 1U << size);
    pd_vector_store(at, bytes);
    return length == size || name[length] == 0 ? at + length : NULL;
}

/* NULL when the conversion is not quick after all. */
PD_HOT_INLINE uint8_t *write_quick(uint8_t *at, const pd_print_piece *piece, const uint8_t *raw) {
    const uint8_t *field = raw + piece->offset;
    uint64_t value = ((pd_load_u64(field, false) & piece->mask) ^ piece->sign) - piece->sign;
    if (piece->quick == PD_QUICK_SIGNED) return pd_write_signed(at, (int64_t)value);
    if (piece->quick == PD_QUICK_UNSIGNED) return pd_write_decimal(at, value);
    if (piece->quick == PD_QUICK_NAME) return write_name(at, field, piece->argument.place.size);
    if (piece->quick == PD_QUICK_POINTER) return write_pointer(at, value);
    unsigned width = PD_MAX(pd_hex_width(value), (unsigned)piece->layout.width);
    return pd_write_hex_digits(at, value, width, false);
}

static void add_argument(const pd_print_piece *piece, pd_print_event *event, pd_buffer *out) {
    size_t start = out->size;
    if (piece->show == PD_SHOW_STRING && !piece->has_layout) {
        pd_print_add_string(&piece->argument, event, out);
    } else if (piece->show == PD_SHOW_EXTENSION && !piece->has_layout) {
        pd_print_add_extension(piece->extension, &piece->argument, -1, event, out);
    } else {
        add_conversion(piece, event, out);
    }
    if (PD_LIKELY(!event->is_unknown)) return;
    event->is_unknown = false;
    out->size = start;
    pd_buffer_add_byte(out, '?');
}

/* Writes from `*next` up to the first conversion that is not quick, and leaves `*next` there. */
PD_HOT_INLINE uint8_t *write_quick_run(uint8_t *at, const pd_print_piece **next, const uint8_t *raw,
                                       bool allows_quick) {
    for (const pd_print_piece *piece = *next;; piece++) {
        at = pd_copy_padded(at, piece->literal.data, piece->literal.size);
        uint8_t *end = piece->quick && allows_quick ? write_quick(at, piece, raw) : NULL;
        *next = piece;
        if (!end) return at;
        at = end;
    }
}

bool pd_print_run(const pd_print_program *program, const pd_event *event, pd_kernel_namer *namer,
                  bool is_inert, pd_buffer *out) {
    if (event->raw.size < program->format->fixed_size) return false;
    pd_print_event state = {program->format, event->raw, namer, pd_event_swapped(event)};
    size_t first = out->size;
    for (const pd_print_piece *piece = program->pieces;; piece++) {
        size_t start = out->size;
        uint8_t *at = pd_buffer_reserve(out, program->room);
        if (PD_UNLIKELY(!at || state.is_malformed || start - first > PD_PRINT_MAX_TEXT)) break;
        pd_buffer_commit(out, write_quick_run(at, &piece, event->raw.data, !state.swap));
        if (PD_UNLIKELY(!program->has_printable_literals) && is_inert) {
            pd_buffer_make_inert(out, start, PD_KEEP_LINES_AND_TABS);
        }
        if (piece->show == PD_SHOW_NOTHING) return true;
        start = out->size;
        add_argument(piece, &state, out);
        if (is_inert && piece->show >= PD_SHOW_CHARACTER) {
            pd_buffer_make_inert(out, start, PD_KEEP_NO_CONTROLS);
        }
    }
    out->size = first;
    return false;
}

bool pd_print_run_passage(const pd_print_program *program, pd_print_passage passage,
                          const pd_event *event, pd_kernel_namer *namer, pd_buffer *out) {
    if (event->raw.size < program->format->fixed_size) return false;
    pd_print_event state = {program->format, event->raw, namer, pd_event_swapped(event)};
    size_t start = out->size;
    for (const pd_print_piece *piece = passage.first; piece < passage.end; piece++) {
        if (piece > passage.first) pd_buffer_add_bytes(out, piece->literal);
        add_conversion(piece, &state, out);
        state.is_unknown |= out->size - start > PD_PRINT_MAX_TEXT;
        if (state.is_unknown || state.is_malformed || out->failed) {
            out->size = start;
            return false;
        }
    }
    if (out->size == start) return true;
    pd_bytes text = pd_scan_trimmed((pd_bytes){out->data + start, out->size - start});
    memmove(out->data + start, text.data, text.size);
    out->size = start + text.size;
    return true;
}
