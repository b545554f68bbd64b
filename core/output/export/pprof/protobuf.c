#include "output/export/pprof/protobuf.h"

enum { WIRE_VARINT = 0, WIRE_SIZED = 2, FIELD_SHIFT = 3 };

void pd_proto_number(pd_buffer *out, unsigned field, uint64_t value) {
    if (!value) return;
    pd_add_uleb(out, field << FIELD_SHIFT | WIRE_VARINT);
    pd_add_uleb(out, value);
}

void pd_proto_nest(pd_buffer *out, unsigned field, pd_buffer *content) {
    pd_add_uleb(out, field << FIELD_SHIFT | WIRE_SIZED);
    pd_add_uleb(out, content->size);
    pd_buffer_add_bytes(out, pd_buffer_bytes(content));
    out->failed |= content->failed;
    content->size = 0;
}
