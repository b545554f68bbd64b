#include "output/json_spacing.h"

#include "base/simd.h"

/* The first byte from `at` that is punctuation outside a string. A whole value ends in one. */
static const uint8_t *find_punctuation(const uint8_t *at) {
    for (bool in_string = false;;) {
        pd_vector bytes = pd_vector_load(at);
        pd_vector folded = bytes | 0x20; /* Brackets become braces. */
        pd_vector others =
            in_string
                ? (pd_vector)(bytes == '\\')
                : (pd_vector)((bytes == ',') | (bytes == ':') | (folded == '{') | (folded == '}'));
        uint32_t found = pd_vector_mask(others | (pd_vector)(bytes == '"'));
        at += __builtin_ctz(found | 1U << 16);
        if (!found) continue;
        if (*at == '"') {
            in_string = !in_string;
            at++;
        } else if (in_string) {
            at += 2;
        } else {
            return at;
        }
    }
}

static uint8_t *write_gap(uint8_t *at, bool breaks_lines, size_t depth) {
    *at++ = breaks_lines ? '\n' : ' ';
    if (!breaks_lines) return at;
    for (size_t done = 0; done < 2 * depth; done += 16) {
        pd_vector_store(at + done, (pd_vector){0} + ' ');
    }
    return at + 2 * depth;
}

void pd_json_add_spaced(pd_bytes compact, size_t depth, pd_buffer *out) {
    bool breaks_lines = depth > 0;
    for (const uint8_t *from = compact.data; from < compact.data + compact.size;) {
        const uint8_t *mark = find_punctuation(from);
        size_t size = (size_t)(mark - from);
        uint8_t *at = pd_buffer_reserve(out, size + 2 * depth + 8);
        if (!at) return;
        at = pd_copy_padded(at, from, size);
        from = mark + 1;
        bool opens = (*mark | 0x20) == '{';
        if ((*mark | 0x20) == '}') at = write_gap(at, breaks_lines, --depth);
        *at++ = *mark;
        if (opens && (*from | 0x20) == '}') {
            *at++ = *from++;
        } else if (opens || *mark == ',') {
            at = write_gap(at, breaks_lines, depth += opens);
        } else if (*mark == ':') {
            *at++ = ' ';
        }
        pd_buffer_commit(out, at);
    }
}
