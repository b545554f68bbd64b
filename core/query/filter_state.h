/* What the parts of a filter share. */
#ifndef PD_QUERY_FILTER_STATE_H
#define PD_QUERY_FILTER_STATE_H

#include "query/bound_path.h"
#include "query/filter.h"
#include "query/glob.h"

/* A comparison, planned for one shape. Its successors skip the tests whose result the shape alone
 * decides. */
typedef struct {
    pd_bound_path bound;
    uint16_t next[2];
    bool needs_record;
    bool needs_stack;
    bool is_of_place;
} pd_filter_test;

typedef struct {
    const pd_filter_test *tests; /* One for each comparison; NULL until the shape is planned. */
    uint16_t first;              /* A test, PD_WHERE_REJECT or PD_WHERE_ACCEPT. */
    bool tests_place;
    bool tests_stack;
} pd_filter_plan;

struct pd_filter {
    pd_query query;
    pd_where where;
    pd_map numbers[PD_QUERY_LIST_COUNT];
    PD_ARRAY(pd_filter_plan) plans;
    PD_ARRAY(uint8_t) comm_verdicts;
    pd_inspection inspection;
    pd_names open_matches; /* Each is a shape's index, then a byte for each test. */
};

/* Both give NULL when out of memory. */
const pd_filter_plan *pd_filter_make_plan(pd_filter *filter, const pd_shape *shape);

PD_HOT_INLINE const pd_filter_plan *pd_filter_plan_for(pd_filter *filter, const pd_shape *shape) {
    if (PD_LIKELY(shape->index < filter->plans.count && filter->plans.items[shape->index].tests)) {
        return &filter->plans.items[shape->index];
    }
    const pd_filter_plan *plan = pd_filter_make_plan(filter, shape);
    filter->inspection.out_of_memory |= !plan;
    return plan;
}

/* A name always matches itself, though it may hold a glob's own characters. */
static inline bool pd_goes_by(pd_bytes glob, pd_bytes text) {
    return pd_bytes_equal(glob, text) || pd_glob_matches(glob, text);
}

#endif
