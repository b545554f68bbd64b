/* Writes the two kinds of protocol buffer field that a pprof profile has. */
#ifndef PD_OUTPUT_EXPORT_PPROF_PROTOBUF_H
#define PD_OUTPUT_EXPORT_PPROF_PROTOBUF_H

#include "base/leb128.h"

/* Writes nothing for 0, which is what a reader takes an absent field for. */
void pd_proto_number(pd_buffer *out, unsigned field, uint64_t value);
/* Writes `content` as a message, a string or a packed list, and empties it for the next. */
void pd_proto_nest(pd_buffer *out, unsigned field, pd_buffer *content);

#endif
