/* Which events a job wants, and in what order. All zeros is every event, in time order. */
#ifndef PD_QUERY_QUERY_H
#define PD_QUERY_QUERY_H

#include "query/times.h"

typedef enum {
    PD_QUERY_NAME,
    PD_QUERY_COMM,
    PD_QUERY_PID,
    PD_QUERY_TID,
    PD_QUERY_CPU,
    PD_QUERY_LIST_COUNT,
} pd_query_key;

typedef struct {
    bool is_given;   /* An event must then match an item, so an empty list matches nothing. */
    pd_buffer items; /* Globs, each ended by a NUL; or int64_t numbers. */
} pd_query_list;

typedef struct {
    bool file_order;
    bool has_range;
    bool wants_labels;  /* The output gives each field that has a label as that label. */
    pd_query_time from; /* Both ends belong to the range. */
    pd_query_time to;
    pd_query_list lists[PD_QUERY_LIST_COUNT];
    pd_buffer where;
} pd_query;

/* NULL when out of memory. Free it with pd_query_free(), then free(). */
pd_query *pd_query_new(bool file_order, pd_bytes where);
void pd_query_free(pd_query *query);
/* Running out of memory in any of these makes pd_query_failed() true. */
void pd_query_copy(pd_query *to, const pd_query *from);
void pd_query_set_list(pd_query *query, pd_query_key key, pd_bytes items);
void pd_query_set_range(pd_query *query, pd_query_time from, pd_query_time to);
bool pd_query_failed(const pd_query *query);

bool pd_query_accepts_all(const pd_query *query);

#endif
