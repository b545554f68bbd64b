#include "tracefs/catalog.h"
#include "tracefs/decode.h"

pd_shape *pd_tracefs_new_shape(const pd_tracefs_format *format, pd_arena *arena) {
    pd_shape *shape = pd_arena_new(arena, pd_shape, 1);
    if (!shape) return NULL;
    shape->fields = pd_tracefs_new_schema(format->fields, format->field_count, arena);
    shape->common = pd_tracefs_new_schema(format->common_fields, format->common_count, arena);
    return shape->fields && shape->common ? shape : NULL;
}
