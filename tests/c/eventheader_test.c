#include "check.h"
#include "eventheader/bare.h"
#include "eventheader/tracepoint.h"
#include "model/value_text.h"

/* Tracepoint, header, two activity ids, metadata with one 8-bit field, and that field. */
typedef struct {
    char tracepoint[8];
    uint8_t header[8];
    uint8_t ids_block[4];
    uint64_t ids[4];
    uint8_t metadata_block[4];
    char metadata[9];
    uint8_t value;
    uint8_t padding[PD_PADDING];
} __attribute__((packed)) record;

enum { ID_AT = 2, OPCODE_AT = 6 };

static const record sample = {.tracepoint = "Db_L4K1",
                              .header = {7, 0, 0, 0, 0, 0, 0, 4},
                              .ids_block = {32, 0, 2, 0x80},
                              .ids = {1, 2, 3, 4},
                              .metadata_block = {9, 0, 1, 0},
                              .metadata = {'Q', 'u', 'e', 'r', 'y', 0, 'n', 0, 2},
                              .value = 42};

static pd_event event_of(pd_trace *trace, const record *stored) {
    pd_event event;
    pd_bytes bytes = {(const uint8_t *)stored, offsetof(record, padding)};
    CHECK(trace->format->restore(trace, bytes, 0, &event));
    return event;
}

static void test_activities_mark_spans(pd_trace *trace) {
    record stored = sample;
    CHECK(!event_of(trace, &stored).shape->span_edge);
    for (uint8_t opcode = 1; opcode <= 2; opcode++) {
        stored.header[OPCODE_AT] = opcode;
        pd_event event = event_of(trace, &stored);
        pd_span_edge edge;
        CHECK(event.shape->span_edge(event.shape, &event, &edge));
        CHECK_EQ(edge.begins, opcode == 1);
        CHECK_TEXT(edge.name.data, edge.name.size, "Db:Query");
        CHECK(edge.key[0] == 1 && edge.key[1] == 2);
    }
}

static void test_each_definition_has_one_shape(pd_trace *trace) {
    record stored = sample;
    const pd_shape *first = event_of(trace, &stored).shape;
    stored.ids[0]++;
    stored.value++;
    CHECK(event_of(trace, &stored).shape == first);
    for (size_t i = 0; i < sizeof stored.metadata; i++) {
        stored.metadata[i] ^= 1;
        CHECK(event_of(trace, &stored).shape != first);
        stored.metadata[i] ^= 1;
        CHECK(event_of(trace, &stored).shape == first);
    }
}

static void test_events_past_the_limit_keep_their_content(pd_trace *trace) {
    record stored = sample;
    pd_event event;
    for (uint32_t id = 0; id <= PD_EVENTHEADER_MAX_SHAPES; id++) {
        memcpy(stored.header + ID_AT, &id, sizeof id);
        event = event_of(trace, &stored);
    }
    CHECK_STR(trace->warnings.items[0].code, "too-many-event-definitions");
    pd_values values = {0};
    pd_buffer text = {0};
    CHECK(!pd_event_text(&event, NULL, &values, &text));
    CHECK_TEXT(text.data, text.size, "event=Query fields=n=42");
    CHECK(event_of(trace, &sample).shape->header);
    pd_values_free(&values);
    pd_buffer_free(&text);
}

int main(void) {
    pd_trace *trace = pd_eventheader_bare_trace_new();
    test_activities_mark_spans(trace);
    test_each_definition_has_one_shape(trace);
    test_events_past_the_limit_keep_their_content(trace);
    trace->format->close(trace);
    return 0;
}
