/* What batches and tables add to an event's flags. A batch has room for 16 bits. */
#ifndef PD_OUTPUT_HOST_FLAGS_H
#define PD_OUTPUT_HOST_FLAGS_H

#include "model/event.h"

enum {
    PD_HAS_FAULT = 1 << 11, /* The event has a fault in place of its fields. */
    PD_HAS_DETAILS = 1 << 12,
    PD_HAS_WIDE_TID = 1 << 13,
    PD_HAS_HEAD = 1 << 14,  /* Its row has a pd_batch_head. */
    PD_HAS_PARTS = 1 << 15, /* Its row has a pd_batch_parts too. */
    PD_HAS_ACTIVITY = 1 << 16,
    PD_HAS_RELATED_ACTIVITY = 1 << 17,
    PD_OWN_FLAGS = PD_HAS_FAULT - 1, /* Those that come from the event. */
};

#endif
