#include "query/attributes.h"

enum { UUID_SIZE = 16 };

#define FIELD(text, its_kind, ...)                                                                 \
    { .name = {(const uint8_t *)(text), sizeof(text) - 1}, .kind = PD_KIND_##its_kind, __VA_ARGS__ }

static const pd_field fields[PD_ATTRIBUTE_COUNT] = {
    [PD_ATTRIBUTE_TIME] = FIELD("time", U64),
    [PD_ATTRIBUTE_CPU] = FIELD("cpu", I32),
    [PD_ATTRIBUTE_PID] = FIELD("pid", I32),
    [PD_ATTRIBUTE_TID] = FIELD("tid", I32), /* A number in JavaScript, though it may be wider. */
    [PD_ATTRIBUTE_COMM] = FIELD("comm", TEXT),
    [PD_ATTRIBUTE_NAME] = FIELD("name", TEXT),
    [PD_ATTRIBUTE_KIND] = FIELD("kind", TEXT),
    [PD_ATTRIBUTE_PERIOD] = FIELD("period", U64),
    [PD_ATTRIBUTE_IP] = FIELD("ip", U64),
    [PD_ATTRIBUTE_TEXT] = FIELD("text", TEXT),
    [PD_ATTRIBUTE_FUNCTION] = FIELD("function", TEXT),
    [PD_ATTRIBUTE_BINARY] = FIELD("binary", TEXT),
    [PD_ATTRIBUTE_STACK] = FIELD("stack", TEXT, .is_array = true),
    [PD_ATTRIBUTE_PROVIDER] = FIELD("provider", TEXT),
    [PD_ATTRIBUTE_LEVEL] = FIELD("level", U32),
    [PD_ATTRIBUTE_KEYWORD] = FIELD("keyword", U64),
    [PD_ATTRIBUTE_OPCODE] = FIELD("opcode", U32),
    [PD_ATTRIBUTE_ID] = FIELD("id", U32),
    [PD_ATTRIBUTE_VERSION] = FIELD("version", U32),
    [PD_ATTRIBUTE_TAG] = FIELD("tag", U32),
    [PD_ATTRIBUTE_ACTIVITY] = FIELD("activity", UUID),
    [PD_ATTRIBUTE_RELATED_ACTIVITY] = FIELD("relatedActivity", UUID),
};

const pd_schema pd_attributes = {.fields = fields, .field_count = PD_ATTRIBUTE_COUNT};

static const struct {
    char name[11];
    uint8_t attribute;
} kernel_names[] = {
    {"CPU", PD_ATTRIBUTE_CPU},
    {"common_cpu", PD_ATTRIBUTE_CPU},
    {"COMM", PD_ATTRIBUTE_COMM},
};

int pd_attribute_find(const pd_shape *shape, pd_bytes name, bool has_dollar) {
    for (size_t i = 0; i < PD_COUNT(kernel_names); i++) {
        if (pd_bytes_equal(name, pd_bytes_of(kernel_names[i].name)))
            return kernel_names[i].attribute;
    }
    int found = pd_schema_find(&pd_attributes, name);
    if (found >= PD_ATTRIBUTE_TEXT && found <= PD_ATTRIBUTE_STACK && !has_dollar) return -1;
    return found < PD_ATTRIBUTE_PROVIDER || shape->header ? found : -1;
}

static bool read_id(const pd_event *event, uint32_t at, pd_value *value) {
    if (!at || event->raw.size < (uint64_t)at + UUID_SIZE) return false;
    value->bytes = (pd_bytes){event->raw.data + at, UUID_SIZE};
    return true;
}

static bool read_from_header(pd_attribute attribute, const pd_event *event, pd_value *value) {
    const pd_event_header *header = event->shape->header;
    switch (attribute) {
    case PD_ATTRIBUTE_ACTIVITY:
        return read_id(event, header->activity_at, value);
    case PD_ATTRIBUTE_RELATED_ACTIVITY:
        return read_id(event, header->related_activity_at, value);
    case PD_ATTRIBUTE_PROVIDER:
        value->bytes = header->provider;
        return true;
    default: {
        const uint64_t numbers[] = {header->level, header->keyword, header->opcode,
                                    header->id,    header->version, header->tag};
        value->u = numbers[attribute - PD_ATTRIBUTE_LEVEL];
        return true;
    }
    }
}

bool pd_attribute_read(pd_attribute attribute, const pd_event *event, pd_value *value) {
    switch (attribute) {
    case PD_ATTRIBUTE_TIME:
        value->u = event->time;
        return event->flags & PD_HAS_TIME;
    case PD_ATTRIBUTE_CPU:
        value->i = event->cpu;
        return event->flags & PD_HAS_CPU;
    case PD_ATTRIBUTE_PID:
        value->i = event->pid;
        return event->flags & PD_HAS_PID;
    case PD_ATTRIBUTE_TID:
        value->i = event->tid;
        return event->flags & PD_HAS_TID;
    case PD_ATTRIBUTE_COMM:
        if (event->comm) value->bytes = event->comm->text;
        return event->comm;
    case PD_ATTRIBUTE_NAME:
        value->bytes = event->shape->name;
        return true;
    case PD_ATTRIBUTE_KIND:
        value->bytes = pd_bytes_of(event->shape->kind);
        return true;
    case PD_ATTRIBUTE_PERIOD:
        value->u = event->period;
        return event->flags & PD_HAS_PERIOD;
    case PD_ATTRIBUTE_IP:
        value->u = event->ip;
        return event->flags & PD_HAS_IP;
    case PD_ATTRIBUTE_FUNCTION:
        if (event->named_stack) value->bytes = event->named_stack->functions.items[0]->name;
        return event->named_stack;
    case PD_ATTRIBUTE_BINARY:
        if (event->named_stack) value->bytes = event->named_stack->functions.items[0]->binary;
        return event->named_stack && value->bytes.size;
    default:
        return read_from_header(attribute, event, value);
    }
}
