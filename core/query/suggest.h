/* What to say when a query names nothing, or the wrong kind of value. */
#ifndef PD_QUERY_SUGGEST_H
#define PD_QUERY_SUGGEST_H

#include "query/bound_path.h"

/* Fails with "bad-query", and names the nearest field of the trace's shapes. Returns false. */
bool pd_fail_unknown_field(const pd_trace *trace, const pd_path *path, pd_problem *error);
/* The same for a name in `select`, which takes no path. */
bool pd_fail_unknown_selected(const pd_trace *trace, pd_bytes name, pd_problem *error);
/* Names the nearest event. */
void pd_warn_unknown_name(const pd_trace *trace, pd_bytes glob, pd_warnings *warnings);
/* Says that the field "is" `what`. Returns false. */
bool pd_fail_wrong_type(const pd_path *path, const char *what, pd_problem *error);

#endif
