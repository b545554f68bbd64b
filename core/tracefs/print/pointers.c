#include "tracefs/print/pointers.h"

#include "base/digits.h"
#include "base/scan.h"
#include "model/value_text.h"
#include "tracefs/print/helpers.h"

enum { FAMILY_INET = 2, FAMILY_INET6 = 10, ADDRESS_ROOM = 128 };

/* Each kind, and the letters that may follow it. The kernel drops any other letters too, but
 * formats such as "%pMpmk_len=%u" mean them as text. */
static const char *const modifiers[] = {"SR", "s",     "FR",           "f",           "B",   "MFR",
                                        "mR", "UbBlL", "hCDN",         "bl",          "adp", "e",
                                        "x",  "K",     "I46Spfschnbl", "i46Spfschnbl"};

pd_bytes pd_scan_pointer_extension(pd_bytes *string) {
    size_t run = 0;
    while (run < string->size &&
           (pd_is_letter(string->data[run]) || pd_is_digit(string->data[run]))) {
        run++;
    }
    for (size_t i = 0; run > 0 && i < PD_COUNT(modifiers); i++) {
        if ((uint8_t)modifiers[i][0] != string->data[0]) continue;
        size_t size = 1;
        while (size < run && strchr(modifiers[i] + 1, string->data[size])) size++;
        pd_bytes extension = pd_scan_bytes(string, size);
        if (extension.data[0] == 'x' || extension.data[0] == 'K') extension.size = 0;
        return extension;
    }
    return pd_scan_bytes(string, run);
}

static bool has(pd_bytes extension, uint8_t letter) {
    return memchr(extension.data + 1, letter, extension.size - 1) != NULL;
}

static void add_symbol(uint8_t kind, uint64_t address, pd_print_event *event, pd_buffer *out) {
    pd_bytes name;
    uint64_t offset = address;
    /* A return address may lie just past the end of a function that does not return. */
    bool is_return = kind == 'B';
    if (event->namer && event->namer->find(event->namer, address - is_return, &name, &offset)) {
        pd_buffer_add_bytes(out, name);
        if (kind == 's' || kind == 'f') return;
        pd_buffer_add_byte(out, '+');
        offset += is_return;
    } else {
        offset = address;
    }
    uint8_t *at = pd_buffer_reserve(out, PD_DIGITS_ROOM);
    if (at) pd_buffer_commit(out, pd_write_hex(PD_WRITE_LITERAL(at, "0x"), offset));
}

static void add_error(int64_t value, pd_buffer *out) {
    pd_bytes name = value < 0 && value >= -PD_LAST_ERRNO ? pd_errno_name(-value) : (pd_bytes){0};
    if (name.size) {
        pd_buffer_add_byte(out, '-');
        pd_buffer_add_bytes(out, name);
    } else {
        pd_buffer_add_signed(out, value);
    }
}

static uint8_t *write_ipv4(uint8_t *at, const uint8_t *bytes, pd_bytes extension, bool swap) {
    bool is_reversed = has(extension, 'l') || (has(extension, 'h') && !swap);
    for (unsigned i = 0; i < 4; i++) {
        uint8_t byte = bytes[is_reversed ? 3 - i : i];
        if (i > 0) *at++ = '.';
        at = extension.data[0] == 'i' ? pd_write_zero_padded(at, byte, 3)
                                      : pd_write_decimal(at, byte);
    }
    return at;
}

static uint8_t *write_ipv6(uint8_t *at, const uint8_t *bytes, pd_bytes extension) {
    bool has_colons = extension.data[0] == 'I';
    if (has_colons && has(extension, 'c')) {
        bool is_isatap = (pd_load_u32(bytes + 8, true) | 0x02000000) == 0x02005efe;
        return pd_write_ipv6(at, bytes, is_isatap || pd_is_mapped_ipv4(bytes));
    }
    for (size_t i = 0; i < 16; i += 2) {
        if (i > 0 && has_colons) *at++ = ':';
        at = pd_write_hex_digits(at, pd_load_u16(bytes + i, true), 4, false);
    }
    return at;
}

static uint8_t *write_part(uint8_t *at, uint8_t mark, uint32_t value) {
    *at = mark;
    return pd_write_decimal(at + 1, value);
}

/* A sockaddr_in or a sockaddr_in6. The family and scope are in the machine's byte order. */
static uint8_t *write_socket(uint8_t *at, pd_bytes bytes, pd_bytes extension, bool swap) {
    unsigned family = bytes.size >= 8 ? pd_load_u16(bytes.data, swap) : 0;
    bool is_inet6 = family == FAMILY_INET6 && bytes.size >= 24;
    if (family != FAMILY_INET && !is_inet6) return at; /* A socket with no address yet. */
    bool has_flow = is_inet6 && has(extension, 'f');
    bool has_scope = is_inet6 && has(extension, 's') && bytes.size >= 28;
    if (is_inet6) {
        bool has_brackets = has(extension, 'p') || has_flow || has_scope;
        if (has_brackets) *at++ = '[';
        at = write_ipv6(at, bytes.data + 8, extension);
        if (has_brackets) *at++ = ']';
    } else {
        at = write_ipv4(at, bytes.data + 4, extension, swap);
    }
    if (has(extension, 'p')) at = write_part(at, ':', pd_load_u16(bytes.data + 2, true));
    if (has_flow) at = write_part(at, '/', pd_load_u32(bytes.data + 4, true) & 0xfffffff);
    return has_scope ? write_part(at, '%', pd_load_u32(bytes.data + 24, swap)) : at;
}

static uint8_t *write_mac(uint8_t *at, const uint8_t *bytes, pd_bytes extension) {
    for (unsigned i = 0; i < 6; i++) {
        if (i > 0 && extension.data[0] == 'M') *at++ = has(extension, 'F') ? '-' : ':';
        at = pd_write_hex_digits(at, bytes[has(extension, 'R') ? 5 - i : i], 2, false);
    }
    return at;
}

static uint8_t *write_uuid(uint8_t *at, const uint8_t *bytes, pd_bytes extension) {
    static const uint8_t guid_order[] = {3, 2, 1, 0, 5, 4, 7, 6};
    uint8_t ordered[16];
    memcpy(ordered, bytes, sizeof ordered);
    if (has(extension, 'l') || has(extension, 'L')) {
        for (size_t i = 0; i < sizeof guid_order; i++) ordered[i] = bytes[guid_order[i]];
    }
    uint8_t *end = pd_write_uuid(at, ordered);
    for (bool is_upper = has(extension, 'B') || has(extension, 'L'); is_upper && at < end; at++) {
        if (*at >= 'a') *at -= 'a' - 'A';
    }
    return end;
}

/* NULL when the extension needs the kernel's memory, or more bytes than there are. */
static uint8_t *write_address(uint8_t *at, pd_bytes bytes, pd_bytes extension, bool swap) {
    switch (extension.data[0]) {
    case 'I':
    case 'i':
        if (has(extension, 'S')) return write_socket(at, bytes, extension, swap);
        if (has(extension, '6'))
            return bytes.size < 16 ? NULL : write_ipv6(at, bytes.data, extension);
        return bytes.size < 4 ? NULL : write_ipv4(at, bytes.data, extension, swap);
    case 'M':
    case 'm':
        return bytes.size < 6 ? NULL : write_mac(at, bytes.data, extension);
    case 'U':
        return bytes.size < 16 ? NULL : write_uuid(at, bytes.data, extension);
    case 'a':
        if (bytes.size != 4 && bytes.size != 8) return NULL;
        return pd_write_hex_digits(PD_WRITE_LITERAL(at, "0x"),
                                   pd_load_uint(bytes.data, bytes.size, swap),
                                   2 * (unsigned)bytes.size, false);
    default:
        return NULL;
    }
}

static void add_pointee(pd_bytes extension, pd_bytes bytes, int32_t width, pd_print_event *event,
                        pd_buffer *out) {
    if (extension.data[0] == 'h') {
        bytes.size = PD_MIN(bytes.size, width < 0 ? 1 : (size_t)width);
        uint8_t separator = has(extension, 'C') ? ':' : has(extension, 'D') ? '-' : ' ';
        pd_print_add_hex(bytes, has(extension, 'N') ? 0 : separator, out);
    } else if (extension.data[0] == 'b') {
        pd_print_add_bitmap(bytes, (uint64_t)PD_MAX(width, 0), has(extension, 'l'), event, out);
    } else {
        uint8_t *at = pd_buffer_reserve(out, ADDRESS_ROOM);
        if (at) at = write_address(at, bytes, extension, event->swap);
        if (at) pd_buffer_commit(out, at);
        event->is_unknown |= !at;
    }
}

bool pd_extension_makes_label(pd_bytes extension, const pd_expr *argument) {
    uint8_t kind = extension.data[0];
    if (pd_extension_names_code(extension) || kind == 'e') return pd_expr_is_number(argument);
    return strchr("IiMmUhb", kind) && argument->class == PD_CLASS_ARRAY;
}

void pd_print_add_extension(pd_bytes extension, const pd_expr *argument, int32_t width,
                            pd_print_event *event, pd_buffer *out) {
    uint8_t kind = extension.data[0];
    bool is_symbol = pd_extension_names_code(extension);
    if (!is_symbol && kind != 'e') {
        add_pointee(extension, pd_expr_bytes(argument, event), width, event, out);
        return;
    }
    pd_int_type word = {event->format->long_size, !is_symbol};
    uint64_t value = pd_int_convert(pd_expr_integer(argument, event), word);
    if (is_symbol) {
        add_symbol(kind, value, event, out);
    } else {
        add_error((int64_t)value, out);
    }
}
