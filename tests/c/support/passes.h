/* Every way to read a whole recording, for tests that care only that each ends well. */
#ifndef PD_TESTS_PASSES_H
#define PD_TESTS_PASSES_H

#include "support/host.h"

typedef enum {
    PASS_OBJECTS, /* Every record, in time order. */
    PASS_JSON,    /* Every record with all that `meta` can hold, in file order. */
    PASS_TABLES,
    PASS_CSV,
    PASS_RESTORED, /* What an event object computes later: text, stack and the rest. */
    PASS_INDEX,    /* An index, narrowed, sorted, counted and read. */
    PASS_SCRIPT,   /* With stacks, and every kind of record. */
    PASS_GROUPS,   /* By values of every kind, and by time. */
    PASS_SELECTED, /* Batches with a selection, and the texts and stacks of their rows. */
    PASS_LABELS,   /* CSV with labels, of a filter on text and stacks. */
    PASS_COUNT,
} pass_kind;

/* Opens the host, runs the pass, describes the trace and closes it. False when any of that fails.
 */
bool run_pass(host *self, pass_kind kind, pd_buffer *out);

#endif
