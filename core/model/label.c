#include "model/label.h"

#include "model/value_text.h"

enum { KNOWN_BITS = 12, MOST_SIZE = 1 << 20, SIZE_OF_A_NAME = 64 };

static bool add_errno(const pd_label *label, const pd_event *event, const pd_value *value,
                      pd_kernel_namer *namer, pd_buffer *out) {
    (void)label, (void)event, (void)namer;
    pd_bytes name = pd_errno_name(value->i);
    pd_buffer_add_bytes(out, name);
    return name.size;
}

static pd_pattern_places spell_errno(const pd_label *label, pd_spelling *spelling,
                                     pd_pattern_places from, bool has_namer) {
    (void)label, (void)has_namer;
    pd_pattern_places to = pd_spell_run(spelling, from, PD_DECIMAL_DIGITS);
    for (int number = 1; number <= PD_LAST_ERRNO; number++) {
        pd_bytes name = pd_errno_name(number);
        if (name.size) to |= pd_spell_word(spelling, from, name);
    }
    return to;
}

const pd_label pd_errno_label = {add_errno, spell_errno};

const pd_label *pd_label_of(pd_trace *trace, const pd_shape *shape, uint32_t position) {
    const pd_field *field = &shape->fields->fields[position];
    if (field->style == PD_STYLE_ERRNO && !field->is_array && field->kind < PD_KIND_STRUCT) {
        return &pd_errno_label;
    }
    return shape->label_of ? shape->label_of(shape, position, trace) : NULL;
}

void pd_labeller_free(pd_labeller *labeller) {
    free(labeller->known);
    pd_names_free(&labeller->texts);
    pd_buffer_free(&labeller->text);
}

void pd_labeller_trim(pd_labeller *labeller) {
    if (PD_LIKELY(labeller->size < MOST_SIZE)) return;
    pd_labeller_free(labeller);
    *labeller = (pd_labeller){labeller->trace, .out_of_memory = labeller->out_of_memory};
}

static const pd_name *make_text(pd_labeller *labeller, const pd_label *label, const pd_field *field,
                                const pd_event *event, const pd_value *value) {
    pd_buffer *text = &labeller->text;
    text->size = 0;
    pd_buffer_reserve(text, 0);
    if (!label->add(label, event, value, labeller->trace->kernel_namer, text)) {
        pd_field plain = *field;
        plain.style = PD_STYLE_PLAIN;
        pd_field_text(&plain, value, text);
    }
    size_t count = labeller->texts.all.count;
    const pd_name *name = pd_names_intern(&labeller->texts, pd_buffer_bytes(text));
    if (labeller->texts.all.count > count) labeller->size += SIZE_OF_A_NAME + text->size;
    labeller->out_of_memory |= !name || text->failed;
    return name;
}

/* NULL when out of memory. */
static pd_known_label *place_for(pd_labeller *labeller, const pd_label *label, uint64_t value) {
    if (PD_UNLIKELY(!labeller->known)) {
        labeller->known = calloc(1 << KNOWN_BITS, sizeof *labeller->known);
        if (!labeller->known) return NULL;
    }
    return &labeller->known[(value + (uintptr_t)label) * PD_HASH_MULTIPLIER >> (64 - KNOWN_BITS)];
}

pd_bytes pd_label_text(pd_labeller *labeller, const pd_label *label, const pd_field *field,
                       const pd_event *event, const pd_value *value) {
    static const uint8_t nothing[PD_PADDING];
    bool is_number = !field->is_array && field->kind <= PD_KIND_U64;
    pd_known_label *known = is_number ? place_for(labeller, label, value->u) : NULL;
    if (known && known->label == label && known->value == value->u) return known->text->text;
    const pd_name *text = make_text(labeller, label, field, event, value);
    if (!text) return (pd_bytes){nothing, 0};
    if (known) *known = (pd_known_label){label, value->u, text};
    return text->text;
}

pd_bytes pd_errno_text(pd_labeller *labeller, const pd_value *value) {
    static const pd_field number = {.kind = PD_KIND_I32};
    return pd_label_text(labeller, &pd_errno_label, &number, NULL, value);
}
