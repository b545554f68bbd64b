#include "eventheader/payload.h"

#include "base/utf8.h"

const char pd_payload_too_short[] = "it ends before its fields do";

/* Copies the ASCII that starts little-endian UTF-16, and returns the number of characters. */
static size_t copy_ascii(uint8_t *to, pd_bytes utf16) {
    typedef uint16_t unit_vector __attribute__((vector_size(16)));
    size_t count = 0;
    for (uint32_t wide = 0; !wide && 2 * count < utf16.size;) {
        pd_vector bytes = pd_vector_load(utf16.data + 2 * count);
        pd_vector_store(to + count, __builtin_shufflevector(bytes, bytes, 0, 2, 4, 6, 8, 10, 12, 14,
                                                            0, 2, 4, 6, 8, 10, 12, 14));
        wide = pd_vector_mask((pd_vector)((unit_vector)bytes > 0x7f));
        count += (size_t)__builtin_ctz(wide | 1U << 16) / 2;
    }
    return PD_MIN(count, utf16.size / 2);
}

static pd_bytes to_utf8(pd_bytes bytes, size_t unit, bool swap, pd_allowance *allowance) {
    enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 10 };
    uint8_t *start = allowance->text;
    size_t ascii = unit == 2 && !swap ? copy_ascii(start, bytes) : 0;
    uint8_t *at = start + ascii;
    size_t done = 2 * ascii;
    for (; done + unit <= bytes.size; done += unit) {
        uint32_t code_point = (uint32_t)pd_load_uint(bytes.data + done, unit, swap);
        if (code_point < 0x80) {
            *at++ = (uint8_t)code_point;
            continue;
        }
        uint32_t high = code_point - HIGH_SURROGATE;
        if (unit == 2 && high >> SURROGATE_BITS == 0 && done + 4 <= bytes.size) {
            uint32_t low = (uint32_t)pd_load_u16(bytes.data + done + 2, swap) - LOW_SURROGATE;
            if (low >> SURROGATE_BITS == 0) {
                code_point = 0x10000 + (high << SURROGATE_BITS | low);
                done += 2;
            }
        }
        at = pd_utf8_write(at, code_point);
    }
    if (done < bytes.size) at = pd_utf8_write(at, PD_REPLACEMENT_CHARACTER);
    allowance->text = at;
    return (pd_bytes){start, (size_t)(at - start)};
}

static pd_bytes to_utf8_by_bom(pd_bytes bytes, size_t unit, bool swap, pd_allowance *allowance) {
    /* Little-endian UTF-32's mark starts with UTF-16's, so it is tried first. */
    static const struct {
        uint8_t bytes[4];
        uint8_t size;
        uint8_t unit;
        bool swap;
    } marks[] = {
        {{0xff, 0xfe, 0, 0}, 4, 4, false}, {{0, 0, 0xfe, 0xff}, 4, 4, true},
        {{0xef, 0xbb, 0xbf}, 3, 1, false}, {{0xff, 0xfe}, 2, 2, false},
        {{0xfe, 0xff}, 2, 2, true},
    };
    for (size_t i = 0; i < PD_COUNT(marks); i++) {
        if (!pd_bytes_start_with(bytes, (pd_bytes){marks[i].bytes, marks[i].size})) continue;
        bytes = (pd_bytes){bytes.data + marks[i].size, bytes.size - marks[i].size};
        unit = marks[i].unit;
        swap = marks[i].swap;
        break;
    }
    return unit == 1 ? bytes : to_utf8(bytes, unit, swap, allowance);
}

pd_value *pd_payload_convert(const pd_eventheader_type *type, pd_bytes bytes, bool swap,
                             pd_allowance *allowance, pd_value *out) {
    switch ((pd_conversion)type->conversion) {
    case PD_CONVERT_UNSIGNED:
        out->u = pd_load_uint(bytes.data, type->unit, swap);
        break;
    case PD_CONVERT_SIGNED:
        out->i = pd_sign_extend(pd_load_uint(bytes.data, type->unit, swap), type->unit);
        break;
    case PD_CONVERT_NOTHING:
        out->bytes = bytes;
        break;
    case PD_CONVERT_F32: {
        uint32_t bits = pd_load_u32(bytes.data, swap);
        float single;
        memcpy(&single, &bits, sizeof single);
        out->f = single;
        break;
    }
    case PD_CONVERT_PORT:
        out->u = pd_load_u16(bytes.data, true);
        break;
    case PD_CONVERT_UNITS:
        out->bytes = to_utf8(bytes, type->unit, swap, allowance);
        break;
    case PD_CONVERT_BY_BOM:
        out->bytes = to_utf8_by_bom(bytes, type->unit, swap, allowance);
        break;
    case PD_CONVERT_NULLABLE: {
        pd_eventheader_type actual = pd_eventheader_nullable_type(type, bytes.size);
        *out = (pd_value){.variant = {actual.kind, actual.style}};
        return pd_payload_convert(&actual, bytes, swap, allowance, out + 1);
    }
    }
    return out + 1;
}
