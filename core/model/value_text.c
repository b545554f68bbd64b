#include "model/value_text.h"

#include "base/digits.h"
#include "base/simd.h"
#include "model/clock.h"

uint8_t *pd_write_prefixed_hex(uint8_t *at, uint64_t value) {
    return pd_write_hex_digits(PD_WRITE_LITERAL(at, "0x"), value, pd_hex_width(value), true);
}

static pd_vector lower_hex(pd_vector nibbles) {
    return nibbles + '0' + ((pd_vector)(nibbles > 9) & ('a' - '0' - 10));
}

uint8_t *pd_write_uuid(uint8_t *at, const uint8_t *bytes16) {
    pd_vector bytes = pd_vector_load(bytes16);
    pd_vector high = lower_hex(bytes >> 4);
    pd_vector low = lower_hex(bytes & 15);
    /* A 0 out of sequence in the shuffles below is a placeholder, where a dash is written later. */
    pd_vector_store(at, __builtin_shufflevector(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 0, 4, 20, 5,
                                                21, 0, 6, 22));
    pd_vector_store(at + 16, __builtin_shufflevector(high, low, 7, 23, 0, 8, 24, 9, 25, 0, 10, 26,
                                                     11, 27, 12, 28, 13, 29));
    pd_vector_store(at + 32, __builtin_shufflevector(high, low, 14, 30, 15, 31, 0, 0, 0, 0, 0, 0, 0,
                                                     0, 0, 0, 0, 0));
    at[8] = at[13] = at[18] = at[23] = '-';
    return at + 36;
}

static uint8_t *write_ipv4(uint8_t *at, const uint8_t *bytes) {
    for (size_t i = 0; i < 4; i++) {
        at = pd_write_first_triple(at, bytes[i]);
        *at++ = '.';
    }
    return at - 1;
}

uint8_t *pd_write_ipv6(uint8_t *at, const uint8_t *bytes, bool ends_in_ipv4) {
    enum { GROUPS = 8 };
    /* The first of the longest runs of two or more zero groups is left out. */
    size_t gap_at = GROUPS;
    size_t gap_size = 1;
    for (size_t i = 0, run = 0; i < (ends_in_ipv4 ? GROUPS - 2 : GROUPS); i++) {
        run = pd_load_u16(bytes + 2 * i, false) ? 0 : run + 1;
        if (run <= gap_size) continue;
        gap_size = run;
        gap_at = i + 1 - run;
    }
    for (size_t i = 0; i < GROUPS; i++) {
        if (i == gap_at) {
            at = PD_WRITE_LITERAL(at, "::");
            i += gap_size - 1;
            continue;
        }
        if (i > 0 && i != gap_at + gap_size) *at++ = ':';
        if (i == 6 && ends_in_ipv4) return write_ipv4(at, bytes + 12);
        at = pd_write_hex(at, pd_load_u16(bytes + 2 * i, true));
    }
    return at;
}

uint8_t *pd_write_ip(uint8_t *at, pd_bytes address) {
    const uint8_t *bytes = address.data;
    if (address.size == 4) return write_ipv4(at, bytes);
    bool is_compatible = pd_load_u64(bytes, false) == 0 && pd_load_u32(bytes + 8, false) == 0 &&
                         pd_load_u16(bytes + 12, false) != 0;
    return pd_write_ipv6(at, bytes, is_compatible || pd_is_mapped_ipv4(bytes));
}

uint8_t *pd_write_hex_bytes(uint8_t *at, pd_bytes bytes) {
    static const char digits[] = "0123456789ABCDEF";
    for (size_t i = 0; i < bytes.size; i++, at += PD_HEX_BYTES_GROWTH) {
        at[0] = (uint8_t)digits[bytes.data[i] >> 4];
        at[1] = (uint8_t)digits[bytes.data[i] & 15];
        at[2] = ' ';
    }
    return at - (bytes.size > 0);
}

static uint8_t *write_labelled(uint8_t *at, pd_bytes label, int64_t number) {
    at = pd_write_bytes(at, label);
    at = pd_write_signed(PD_WRITE_LITERAL(at, "("), number);
    return PD_WRITE_LITERAL(at, ")");
}

static uint8_t *write_integer(uint8_t *at, pd_kind kind, pd_style style, const pd_value *value) {
    switch (style) {
    case PD_STYLE_HEX:
        return pd_write_prefixed_hex(at, kind == PD_KIND_I32 ? (uint32_t)value->u : value->u);
    case PD_STYLE_ERRNO: {
        pd_bytes name = pd_errno_name(value->i);
        return write_labelled(at, name.size ? name : PD_LITERAL("ERRNO"), value->i);
    }
    case PD_STYLE_UNIX_TIME:
        if (!pd_has_iso_date(value->i)) return write_labelled(at, PD_LITERAL("TIME"), value->i);
        return PD_WRITE_LITERAL(pd_write_iso_seconds(at, value->i), "Z");
    default:
        return kind == PD_KIND_U64 ? pd_write_decimal(at, value->u) : pd_write_signed(at, value->i);
    }
}

uint8_t *pd_write_scalar(uint8_t *at, pd_kind kind, pd_style style, const pd_value *value) {
    switch (kind) {
    case PD_KIND_NULL:
        return PD_WRITE_LITERAL(at, "null");
    case PD_KIND_BOOL:
        if (value->u > 1) return write_labelled(at, PD_LITERAL("BOOL"), value->i);
        return value->u ? PD_WRITE_LITERAL(at, "true") : PD_WRITE_LITERAL(at, "false");
    case PD_KIND_F32:
        return pd_write_f32(at, (float)value->f);
    case PD_KIND_F64:
        return pd_write_f64(at, value->f);
    case PD_KIND_TEXT:
        return pd_copy_padded(at, value->bytes.data, value->bytes.size);
    case PD_KIND_BYTES:
        return pd_write_hex_bytes(at, value->bytes);
    case PD_KIND_UUID:
        return pd_write_uuid(at, value->bytes.data);
    case PD_KIND_IP:
        return pd_write_ip(at, value->bytes);
    default:
        return write_integer(at, kind, style, value);
    }
}

PD_HOT_INLINE size_t scalar_room(pd_kind kind, const pd_value *value) {
    size_t size = kind == PD_KIND_TEXT || kind == PD_KIND_BYTES ? value->bytes.size : 0;
    return PD_SCALAR_ROOM + size * PD_HEX_BYTES_GROWTH;
}

PD_HOT_INLINE void add_scalar(pd_kind kind, pd_style style, const pd_value *value, pd_buffer *out) {
    uint8_t *at = pd_buffer_reserve(out, scalar_room(kind, value));
    if (at) pd_buffer_commit(out, pd_write_scalar(at, kind, style, value));
}

PD_HOT_INLINE bool is_scalar(pd_kind kind) {
    return kind != PD_KIND_STRUCT && kind != PD_KIND_VARIANT;
}

PD_HOT_INLINE uint8_t *write_separator(uint8_t *at, bool has_comma) {
    return has_comma ? PD_WRITE_LITERAL(at, ", ") : PD_WRITE_LITERAL(at, " ");
}

/* A name need not be followed by padding, and in WebAssembly a call of memcpy() takes longer than
 * copying a few words. */
PD_HOT_INLINE uint8_t *write_name(uint8_t *at, pd_bytes name) {
    enum { WORD = 4 };
    if (name.size < WORD) {
        for (size_t i = 0; i < name.size; i++) at[i] = name.data[i];
    } else {
        for (size_t i = 0; i < name.size - WORD; i += WORD) memcpy(at + i, name.data + i, WORD);
        memcpy(at + name.size - WORD, name.data + name.size - WORD, WORD);
    }
    return at + name.size;
}

static const pd_value *add_fields(const pd_field *fields, size_t count, bool has_commas,
                                  const pd_value *value, pd_buffer *out) {
    for (const pd_field *field = fields; count > 0; field++, count--) {
        bool is_simple = !field->is_array && is_scalar(field->kind);
        size_t room = field->name.size + sizeof ", =";
        uint8_t *at =
            pd_buffer_reserve(out, room + (is_simple ? scalar_room(field->kind, value) : 0));
        if (at) {
            if (field > fields) at = write_separator(at, has_commas);
            at = PD_WRITE_LITERAL(write_name(at, field->name), "=");
            if (is_simple) at = pd_write_scalar(at, field->kind, field->style, value);
            pd_buffer_commit(out, at);
        }
        value = is_simple ? value + 1 : pd_field_text(field, value, out);
    }
    return value;
}

const pd_value *pd_element_text(const pd_field *field, const pd_value *value, pd_buffer *out) {
    if (field->kind == PD_KIND_STRUCT) {
        pd_buffer_add_byte(out, '{');
        value = add_fields(field->members, field->member_count, true, value, out);
        pd_buffer_add_byte(out, '}');
        return value;
    }
    if (field->kind == PD_KIND_VARIANT) {
        add_scalar(value->variant.kind, value->variant.style, value + 1, out);
        return value + 2;
    }
    add_scalar(field->kind, field->style, value, out);
    return value + 1;
}

const pd_value *pd_field_text(const pd_field *field, const pd_value *value, pd_buffer *out) {
    if (!field->is_array) return pd_element_text(field, value, out);
    size_t count = (size_t)(value++)->u;
    bool is_simple = is_scalar(field->kind);
    pd_buffer_add_byte(out, '[');
    for (size_t i = 0; i < count; i++) {
        uint8_t *at =
            pd_buffer_reserve(out, sizeof ", " + (is_simple ? scalar_room(field->kind, value) : 0));
        if (at) {
            if (i > 0) at = write_separator(at, true);
            if (is_simple) at = pd_write_scalar(at, field->kind, field->style, value);
            pd_buffer_commit(out, at);
        }
        value = is_simple ? value + 1 : pd_element_text(field, value, out);
    }
    pd_buffer_add_byte(out, ']');
    return value;
}

const char *pd_event_text(const pd_event *event, pd_kernel_namer *namer, pd_values *values,
                          pd_buffer *out) {
    const pd_shape *shape = event->shape;
    if (shape->render && shape->render(shape, event, namer, out)) return NULL;
    values->tape.count = 0;
    const char *fault = shape->fields->decode(shape->fields, event, values);
    if (shape->fields == &pd_no_fields && event->flags & PD_IS_SAMPLE && event->raw.size) {
        pd_buffer_add_text(out, "raw=");
        add_scalar(PD_KIND_BYTES, PD_STYLE_PLAIN, &(pd_value){.bytes = event->raw}, out);
    } else if (!fault) {
        add_fields(shape->fields->fields, shape->fields->field_count, false, values->tape.items,
                   out);
    } else if (fault == pd_values_out_of_memory) {
        out->failed = true;
    } else {
        pd_buffer_printf(out, "[malformed: %s]%s", fault, event->raw.size ? " raw=" : "");
        add_scalar(PD_KIND_BYTES, PD_STYLE_PLAIN, &(pd_value){.bytes = event->raw}, out);
    }
    return fault;
}
