/* Random access to events. An index is an order of some of a store's events; it is filled by one
 * task and never changes after that. Every function that makes a task gives NULL when out of
 * memory, and the task keeps what it was given alive. */
#ifndef PD_INDEX_INDEX_H
#define PD_INDEX_INDEX_H

#include "index/store.h"
#include "job/job.h"

typedef struct {
    pd_store *store;
    uint32_t *ids; /* By row. */
    uint32_t length;
    uint32_t references;
    bool is_in_time_order;
    pd_problem query_warning; /* What was odd about the query that narrowed it, if anything. */
} pd_index;

/* An empty index with one reference; NULL when out of memory. */
pd_index *pd_index_new(void);
pd_index *pd_index_retain(pd_index *index);
void pd_index_release(pd_index *index); /* Accepts NULL. */
/* Writes `query_warning` as a document, or null. */
void pd_index_describe_warning(const pd_index *index, pd_buffer *doc);
/* For the task that fills it: makes room for the ids, which the caller sets. */
bool pd_index_allocate(pd_index *index, pd_store *store, uint32_t length);

/* Each fills the empty index `into`. */
pd_task *pd_index_build(pd_index *into, pd_trace *trace, const pd_query *query);
pd_task *pd_index_narrow(pd_index *into, pd_index *from, const pd_query *query);
pd_task *pd_index_sort(pd_index *into, pd_index *from, pd_bytes path, bool descending);
/* Has a job that has no filter, and has not begun, fill `into` too. */
void pd_index_build_beside(pd_index *into, pd_job *job);

/* Writes the rows' events to `sink`, which it owns. Rows past the end are left out. */
pd_task *pd_index_rows(pd_index *index, uint32_t start, uint32_t count, pd_sink *sink);
/* Its output is the rows that have `text`, in rising order, each a uint32_t. */
pd_task *pd_index_search(pd_index *index, pd_bytes text);
/* Its output is a document that js/random-access/histogram.ts reads. */
pd_task *pd_index_histogram(pd_index *index, pd_bytes path, uint32_t most_bins, bool logarithmic);

/* The row of the earliest event at or after `time`, or the length when there is none. */
uint32_t pd_index_row_at(const pd_index *index, uint64_t time);
/* The row of the store's event `id`, or the length when the index lacks it. */
uint32_t pd_index_row_of(const pd_index *index, uint32_t id);
/* An array of { name, count, fields }, for each shape among the rows. */
void pd_index_describe_shapes(const pd_index *index, pd_buffer *doc);

#endif
