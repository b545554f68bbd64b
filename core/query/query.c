#include "query/query.h"

#include <stdlib.h>

pd_query *pd_query_new(bool file_order, pd_bytes where) {
    pd_query *query = calloc(1, sizeof *query);
    if (!query) return NULL;
    query->file_order = file_order;
    pd_buffer_add_bytes(&query->where, where);
    return query;
}

void pd_query_free(pd_query *query) {
    for (size_t key = 0; key < PD_QUERY_LIST_COUNT; key++) pd_buffer_free(&query->lists[key].items);
    pd_buffer_free(&query->where);
}

void pd_query_copy(pd_query *to, const pd_query *from) {
    *to = (pd_query){.file_order = from->file_order, .wants_labels = from->wants_labels};
    if (from->has_range) pd_query_set_range(to, from->from, from->to);
    for (pd_query_key key = 0; key < PD_QUERY_LIST_COUNT; key++) {
        const pd_query_list *list = &from->lists[key];
        if (list->is_given) pd_query_set_list(to, key, pd_buffer_bytes(&list->items));
    }
    pd_buffer_add_bytes(&to->where, pd_buffer_bytes(&from->where));
    to->where.failed |= pd_query_failed(from);
}

void pd_query_set_list(pd_query *query, pd_query_key key, pd_bytes items) {
    query->lists[key].is_given = true;
    query->lists[key].items.size = 0;
    pd_buffer_add_bytes(&query->lists[key].items, items);
}

void pd_query_set_range(pd_query *query, pd_query_time from, pd_query_time to) {
    query->has_range = true;
    query->from = from;
    query->to = to;
}

bool pd_query_failed(const pd_query *query) {
    bool failed = query->where.failed;
    for (size_t key = 0; key < PD_QUERY_LIST_COUNT; key++) failed |= query->lists[key].items.failed;
    return failed;
}

bool pd_query_accepts_all(const pd_query *query) {
    bool narrows = query->has_range || query->where.size || query->where.failed;
    for (size_t key = 0; key < PD_QUERY_LIST_COUNT; key++) narrows |= query->lists[key].is_given;
    return !narrows;
}
