/* A tracepoint's payload as typed values. */
#ifndef PD_TRACEFS_DECODE_H
#define PD_TRACEFS_DECODE_H

#include "model/places.h"
#include "tracefs/format.h"

/* `fields` must outlive the schema. NULL when out of memory. */
const pd_schema *pd_tracefs_new_schema(const pd_tracefs_field *fields, uint32_t count,
                                       pd_arena *arena);

/* The fields that a schema was made from; NULL for a schema of another format. */
const pd_tracefs_field *pd_tracefs_fields_of(const pd_schema *schema);

/* Splits the schema, for little-endian events. False for a schema of another format, for one whose
 * events have varying numbers of values, and when the arena has failed. */
bool pd_tracefs_split(const pd_schema *schema, pd_arena *arena, pd_split_schema *split);

#endif
