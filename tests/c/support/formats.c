#include "support/formats.h"

#include "base/inert.h"
#include "check.h"
#include "model/value_text.h"
#include "tracefs/labels.h"

static void check_inert(pd_bytes text) {
    pd_buffer again = {0};
    pd_buffer_add_bytes(&again, text);
    pd_buffer_make_inert(&again, 0, PD_KEEP_LINES_AND_TABS);
    CHECK(pd_bytes_equal(pd_buffer_bytes(&again), text));
    pd_buffer_free(&again);
}

/* A filter must never refuse a label that an event can have. */
static void check_spelling(const pd_label *label, pd_bytes text) {
    pd_spelling spelling = {0};
    pd_pattern_places start = pd_spelling_start(&spelling, text, false);
    CHECK(label->spell(label, &spelling, start, false) & spelling.end);
}

static void check_independence(const pd_label *label, const pd_tracefs_field *field, pd_event event,
                               pd_bytes text) {
    if (field->place != PD_PLACE_FIXED) return;
    uint8_t *others_changed = calloc(event.raw.size + PD_PADDING, 1);
    for (size_t i = 0; i < event.raw.size; i++) {
        bool is_own = i >= field->offset && i - field->offset < field->size;
        others_changed[i] = is_own ? event.raw.data[i] : (uint8_t)~event.raw.data[i];
    }
    event.raw.data = others_changed;
    pd_buffer again = {0};
    CHECK(label->add(label, &event, NULL, NULL, &again));
    CHECK(pd_bytes_equal(pd_buffer_bytes(&again), text));
    pd_buffer_free(&again);
    free(others_changed);
}

static void check_labels(const pd_tracefs_format *format, const pd_event *event) {
    pd_trace trace = {0};
    pd_buffer text = {0};
    for (uint32_t i = 0; i < format->field_count; i++) {
        const pd_label *label = pd_label_of(&trace, event->shape, i);
        text.size = 0;
        if (!label || !label->add(label, event, &(pd_value){0}, NULL, &text)) continue;
        check_spelling(label, pd_buffer_bytes(&text));
        check_independence(label, &format->fields[i], *event, pd_buffer_bytes(&text));
    }
    pd_buffer_free(&text);
}

/* `mask` keeps locators and counts small enough to be followed. */
static void exercise_payload(const pd_tracefs_format *format, const pd_shape *shape, size_t size,
                             pd_bytes noise, uint8_t mask) {
    uint8_t *payload = calloc(size + PD_PADDING, 1);
    for (size_t i = 0; i < size && noise.size; i++) {
        payload[i] = noise.data[i % noise.size] & (i % 2 && mask != 0xff ? 0 : mask);
    }
    pd_values values = {0};
    pd_buffer text = {0};
    CHECK(pd_array_reserve(&values.tape, 1));
    for (int swapped = 0; swapped <= 1; swapped++) {
        pd_event event = {.shape = shape, .raw = {payload, size}, .flags = swapped * PD_IS_SWAPPED};
        shape->common->decode(shape->common, &event, &values);
        if (!shape->fields->decode(shape->fields, &event, &values)) check_labels(format, &event);
        pd_event_text(&event, NULL, &values, &text);
        text.size = 0;
        if (shape->render_inert(shape, &event, NULL, &text)) check_inert(pd_buffer_bytes(&text));
    }
    pd_buffer_free(&text);
    pd_values_free(&values);
    free(payload);
}

void exercise_format(const pd_tracefs_format *format, pd_bytes noise) {
    pd_buffer doc = {0};
    pd_tracefs_describe(format, NULL, &doc);
    pd_buffer_free(&doc);
    pd_arena arena = {0};
    const pd_shape *shape = pd_tracefs_new_shape(format, &arena);
    size_t fixed_size = PD_MIN(format->fixed_size, UINT16_MAX);
    exercise_payload(format, shape, fixed_size, noise, 0xff);
    exercise_payload(format, shape, fixed_size + 96, noise, 0x1f);
    exercise_payload(format, shape, fixed_size / 2, noise, 0);
    pd_arena_free(&arena);
}
