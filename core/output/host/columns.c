#include "output/host/columns.h"

#include "base/simd.h"

enum { SLOT = sizeof(uint64_t) };

void pd_column_writer_free(pd_column_writer *writer) {
    pd_tape_pools_free(&writer->pools);
    pd_interned_free(&writer->distinct);
}

void *pd_add_column(pd_column_writer *writer, size_t count, size_t item_size) {
    size_t size = (count * item_size + SLOT - 1) & ~(size_t)(SLOT - 1);
    uint8_t *at = pd_buffer_reserve(writer->out, size);
    if (at) writer->out->size += size;
    return at;
}

void pd_add_dictionary(pd_column_writer *writer) {
    uint64_t count = writer->distinct.count;
    pd_buffer_add(writer->out, &count, sizeof count);
    pd_buffer_add(writer->out, writer->distinct.items, writer->distinct.count * SLOT);
    pd_interned_clear(&writer->distinct);
}

/* What one column is written from. */
typedef struct {
    const pd_kept_values *kept;
    const pd_value *values;
    uint32_t *cursors;
    size_t count;
} rows;

static uint64_t take_value(const rows *from, size_t row) {
    return from->values[from->cursors[row]++].u;
}

static void write_numbers(pd_column_writer *writer, pd_kind kind, rows from) {
    bool is_wide = kind == PD_KIND_I64 || kind == PD_KIND_U64 || kind == PD_KIND_F64;
    void *column = pd_add_column(writer, from.count, is_wide ? SLOT : sizeof(uint32_t));
    if (!column) return;
    if (is_wide) {
        for (size_t i = 0; i < from.count; i++) ((uint64_t *)column)[i] = take_value(&from, i);
    } else if (kind == PD_KIND_F32) {
        for (size_t i = 0; i < from.count; i++) {
            ((float *)column)[i] = (float)(pd_value){.u = take_value(&from, i)}.f;
        }
    } else {
        for (size_t i = 0; i < from.count; i++)
            ((uint32_t *)column)[i] = (uint32_t)take_value(&from, i);
    }
}

typedef struct {
    const pd_kept_values *kept;
    pd_bytes text;
} wanted_text;

PD_HOT_INLINE bool has_text(const void *range, const void *wanted) {
    const wanted_text *sought = wanted;
    return pd_padded_equal(pd_kept_bytes(sought->kept, *(const uint64_t *)range), sought->text);
}

/* Returns the value's code plus one, or 0 when out of memory. */
static uint32_t code_of(pd_column_writer *writer, const pd_kept_values *kept, uint64_t range) {
    wanted_text wanted = {kept, pd_kept_bytes(kept, range)};
    uint64_t hash = pd_padded_hash(wanted.text);
    uint32_t found = pd_interned_find(&writer->distinct, hash, has_text, &wanted);
    return found ? found : pd_interned_add(&writer->distinct, hash, range);
}

static void write_texts(pd_column_writer *writer, pd_kind kind, rows from) {
    uint32_t *codes = pd_add_column(writer, from.count, sizeof *codes);
    if (!codes) return;
    for (size_t i = 0; i < from.count; i++) {
        codes[i] = code_of(writer, from.kept, take_value(&from, i)) - 1;
        writer->out->failed |= codes[i] == UINT32_MAX;
    }
    for (size_t i = 0; i < writer->distinct.count; i++) {
        pd_value text = {.bytes = pd_kept_bytes(from.kept, writer->distinct.items[i])};
        writer->distinct.items[i] = pd_tape_slot(&writer->pools, kind, &text);
    }
    pd_add_dictionary(writer);
}

/* Sums each row's next value, a count or a range of bytes, and returns the total. */
static size_t write_offsets(pd_column_writer *writer, rows from, bool of_bytes) {
    uint32_t *offsets = pd_add_column(writer, from.count + 1, sizeof *offsets);
    if (!offsets) return 0;
    uint32_t total = offsets[0] = 0;
    for (size_t i = 0; i < from.count; i++) {
        uint64_t value = from.values[from.cursors[i]].u;
        offsets[i + 1] = total +=
            (uint32_t)(of_bytes ? pd_kept_bytes(from.kept, value).size : value);
    }
    return total;
}

static void write_bytes(pd_column_writer *writer, rows from) {
    uint8_t *at = pd_add_column(writer, write_offsets(writer, from, true), 1);
    for (size_t i = 0; i < from.count && !writer->out->failed; i++) {
        pd_bytes bytes = pd_kept_bytes(from.kept, take_value(&from, i));
        at = pd_copy_padded(at, bytes.data, bytes.size);
    }
}

static void write_variants(pd_column_writer *writer, rows from) {
    uint64_t *slots = pd_add_column(writer, from.count, (size_t)2 * SLOT);
    for (size_t i = 0; slots && i < from.count; i++) {
        pd_kind kind = (pd_kind)(*slots++ = take_value(&from, i));
        pd_value value = {.u = take_value(&from, i)};
        if (kind >= PD_KIND_TEXT) value.bytes = pd_kept_bytes(from.kept, value.u);
        *slots++ = pd_tape_slot(&writer->pools, kind, &value);
    }
}

static void write_elements(pd_column_writer *writer, const pd_field *field, rows from) {
    pd_kind kind = field->kind;
    if (kind == PD_KIND_STRUCT) {
        pd_write_columns(writer, from.kept, field->members, field->member_count, from.cursors,
                         from.count);
    } else if (kind == PD_KIND_VARIANT) {
        write_variants(writer, from);
    } else if (kind == PD_KIND_BYTES) {
        write_bytes(writer, from);
    } else if (kind >= PD_KIND_TEXT) {
        write_texts(writer, kind, from);
    } else {
        write_numbers(writer, kind, from);
    }
}

static uint32_t skip_element(const pd_field *field, const pd_value *values, uint32_t cursor) {
    if (field->kind != PD_KIND_STRUCT) return cursor + (field->kind == PD_KIND_VARIANT ? 2 : 1);
    for (const pd_field *member = field->members; member < field->members + field->member_count;
         member++) {
        uint64_t count = member->is_array ? values[cursor++].u : 1;
        while (count-- > 0) cursor = skip_element(member, values, cursor);
    }
    return cursor;
}

static void write_lists(pd_column_writer *writer, const pd_field *field, rows from) {
    size_t total = write_offsets(writer, from, false);
    uint32_t *elements = writer->out->failed ? NULL : malloc((total + 1) * sizeof *elements);
    writer->out->failed |= !elements;
    if (!elements) return;
    uint32_t *element = elements;
    for (size_t i = 0; i < from.count; i++) {
        size_t count = (size_t)take_value(&from, i);
        uint32_t cursor = from.cursors[i];
        while (count-- > 0) {
            *element++ = cursor;
            cursor = field->kind < PD_KIND_STRUCT ? cursor + 1
                                                  : skip_element(field, from.values, cursor);
        }
        from.cursors[i] = cursor;
    }
    write_elements(writer, field,
                   (rows){from.kept, from.values, elements, (size_t)(element - elements)});
    free(elements);
}

void pd_write_columns(pd_column_writer *writer, const pd_kept_values *kept, const pd_field *fields,
                      size_t field_count, uint32_t *cursors, size_t count) {
    for (size_t i = 0; i < field_count && !writer->out->failed; i++) {
        (fields[i].is_array ? write_lists : write_elements)(
            writer, &fields[i], (rows){kept, kept->values.tape.items, cursors, count});
    }
}

PD_HOT_INLINE void copy_numbers(uint8_t *to, pd_field_place place, bool is_wide,
                                const uint8_t *const *payloads, size_t count) {
    size_t width = is_wide ? SLOT : sizeof(uint32_t);
    uint32_t mask = is_wide ? 0 : UINT32_MAX >> (32 - 8 * place.size);
    uint32_t sign = place.is_signed ? mask ^ mask >> 1 : 0;
    for (size_t element = 0; element < place.count; element++) {
        size_t offset = place.offset + element * place.stride;
        uint8_t *at = to + element * width;
        for (size_t i = 0; i < count; i++, at += place.count * width) {
            if (is_wide) {
                *(uint64_t *)at = pd_load_u64(payloads[i] + offset, false);
            } else {
                *(uint32_t *)at = ((pd_load_u32(payloads[i] + offset, false) & mask) ^ sign) - sign;
            }
        }
    }
}

void pd_extend_column(pd_buffer *numbers, const pd_field_place *place,
                      const uint8_t *const *payloads, size_t count) {
    size_t size = count * place->count * PD_MAX(place->size, sizeof(uint32_t));
    uint8_t *at = pd_buffer_reserve(numbers, size);
    if (!at) return;
    numbers->size += size;
    if (place->size == SLOT) {
        copy_numbers(at, *place, true, payloads, count);
    } else {
        copy_numbers(at, *place, false, payloads, count);
    }
}

void pd_write_placed_column(pd_column_writer *writer, const pd_field *field,
                            const pd_field_place *place, const pd_buffer *numbers, size_t count) {
    uint32_t *offsets = field->is_array ? pd_add_column(writer, count + 1, sizeof *offsets) : NULL;
    for (size_t i = 0; offsets && i <= count; i++) offsets[i] = (uint32_t)i * place->count;
    void *column = pd_add_column(writer, numbers->size, 1);
    if (column && numbers->size) memcpy(column, numbers->data, numbers->size);
}
