#include "support/formats.h"

#include "base/inert.h"
#include "check.h"
#include "model/value_text.h"

static void check_inert(pd_bytes text) {
    pd_buffer again = {0};
    pd_buffer_add_bytes(&again, text);
    pd_buffer_make_inert(&again, 0, PD_KEEP_LINES_AND_TABS);
    CHECK(pd_bytes_equal(pd_buffer_bytes(&again), text));
    pd_buffer_free(&again);
}

/* `mask` keeps locators and counts small enough to be followed. */
static void exercise_payload(const pd_shape *shape, size_t size, pd_bytes noise, uint8_t mask) {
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
        shape->fields->decode(shape->fields, &event, &values);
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
    exercise_payload(shape, fixed_size, noise, 0xff);
    exercise_payload(shape, fixed_size + 96, noise, 0x1f);
    exercise_payload(shape, fixed_size / 2, noise, 0);
    pd_arena_free(&arena);
}
