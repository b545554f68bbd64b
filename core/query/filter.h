/* The filter compiled from a query. */
#ifndef PD_QUERY_FILTER_H
#define PD_QUERY_FILTER_H

#include "model/trace.h"
#include "query/query.h"
#include "query/stack_namer.h"

typedef struct pd_filter pd_filter;
typedef enum { PD_UNDECIDED, PD_REJECTED, PD_ACCEPTED } pd_filter_verdict;

/* Copies what it needs of `query`. NULL when the query accepts everything, or with `error` set. */
pd_filter *pd_filter_new(pd_trace *trace, const pd_query *query, pd_problem *error);
void pd_filter_free(pd_filter *filter); /* Accepts NULL. */

/* These three set `error` when out of memory. The first moves the accepted events to the front, and
 * returns their count. */
size_t pd_filter_keep(pd_filter *filter, pd_event *events, size_t count, pd_problem *error);
/* An event that is not whole (see pd_bound_path_needs_record()) may be left undecided. */
pd_filter_verdict pd_filter_judge(pd_filter *filter, const pd_event *event, bool is_whole,
                                  pd_problem *error);

static inline bool pd_filter_accepts(pd_filter *filter, const pd_event *event, pd_problem *error) {
    return pd_filter_judge(filter, event, true, error) == PD_ACCEPTED;
}

/* Whether `where` reads the events' `named_stack`. Accepts NULL. */
bool pd_filter_has_stacks(const pd_filter *filter);
/* Whether the filter may read the stack of this event, which is whole. A sink that `sees_all`
 * events may ask about another thread or time than the event's own, so less is ruled out for it. */
bool pd_filter_needs_stack(pd_filter *filter, const pd_event *event, bool sees_all);

/* The query's `from` and `to`, on the recording's clock. A relative one is known once an event has
 * come. False when it has neither. Accepts NULL. */
bool pd_filter_range(const pd_filter *filter, uint64_t *from, uint64_t *to);
/* The first tells whether the range or `where` uses a time, and the second whether that time counts
 * from the first sample. Both accept NULL. */
bool pd_filter_has_times(const pd_filter *filter);
bool pd_filter_has_relative_times(const pd_filter *filter);

/* An event's verdict by names and `where`, with the tests of its CPU and thread left open. The
 * interval that it marks is often another thread's, and supplies those later. */
typedef uint32_t pd_match;
enum { PD_NO_MATCH, PD_MATCH, PD_FIRST_OPEN_MATCH };

/* Both set `error` when out of memory. The second takes an open match, and the CPU and thread of
 * `place`. */
pd_match pd_filter_match(pd_filter *filter, const pd_event *event, pd_problem *error);
bool pd_filter_settle(pd_filter *filter, pd_match match, const pd_event *place, pd_problem *error);

/* Fails if the filter names a field that no event has, or that no event can compare with the given
 * value or ever match it. Call it after a whole pass, when even self-describing events are known.
 */
bool pd_filter_check_fields(pd_filter *filter, pd_problem *error);
/* Makes the same check before a pass, as far as the shapes are known, so that a stream is not used
 * up. Accepts NULL. */
bool pd_filter_check_early(pd_filter *filter, bool with_records, pd_problem *error);
/* After a whole pass: warns of the first name that no event has. */
void pd_filter_check_names(pd_filter *filter, pd_warnings *warnings);
/* After a whole pass: warns of a function that none of the namer's stacks has had. */
void pd_filter_check_functions(const pd_filter *filter, const pd_stack_namer *namer,
                               pd_warnings *warnings);
/* After a whole pass: warns of a time that misses the recording. */
void pd_filter_check_times(pd_filter *filter, pd_warnings *warnings);

#endif
