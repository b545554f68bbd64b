/* What a query's `select` leaves of each event. */
#ifndef PD_OUTPUT_HOST_SELECTION_H
#define PD_OUTPUT_HOST_SELECTION_H

#include "job/job.h"
#include "output/host/flags.h"

/* The parts of an event that a selection may leave out. PD_HAS_RAW stands for the whole record. */
enum { PD_OPTIONAL_PARTS = PD_HAS_ID | PD_HAS_IP | PD_HAS_CALLCHAIN | PD_HAS_RAW };

/* All zeros selects everything. */
typedef struct {
    bool is_given;
    uint32_t left_out; /* Of PD_OPTIONAL_PARTS. */
    pd_bytes names;    /* Of fields, and after a `$` of details. Each is ended by a NUL. */
} pd_selection;

/* Whether the outline of each event is enough. */
static inline bool pd_selects_no_payload(const pd_selection *selection) {
    return !selection->names.size && selection->left_out == PD_OPTIONAL_PARTS;
}

bool pd_is_selected(const pd_selection *selection, const pd_field *field, bool is_detail);

/* A schema of only the selected fields, with the same faults. NULL when out of memory. */
const pd_schema *pd_narrow_schema(const pd_selection *selection, const pd_schema *schema,
                                  bool of_details, pd_arena *arena);

/* Fails if a selected field is in no shape. Call it after a whole pass. */
bool pd_selection_check(const pd_selection *selection, const pd_trace *trace, pd_problem *error);
/* As pd_job_new(), for a sink that has this selection, which may be NULL. It makes the same check
 * before the pass, if the shapes are known, so that a stream is not used up. */
pd_task *pd_selecting_job_new(pd_trace *trace, const pd_query *query, const pd_selection *selection,
                              pd_sink *sink);

#endif
