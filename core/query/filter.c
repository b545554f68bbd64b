#include "base/cursor.h"
#include "query/compare.h"
#include "query/filter_state.h"

static bool collect_numbers(pd_filter *filter) {
    for (pd_query_key key = PD_QUERY_PID; key < PD_QUERY_LIST_COUNT; key++) {
        pd_cursor items = pd_cursor_over(pd_buffer_bytes(&filter->query.lists[key].items), false);
        while (items.left) {
            if (!pd_map_set(&filter->numbers[key], pd_take_u64(&items), 1)) return false;
        }
    }
    return true;
}

pd_filter *pd_filter_new(pd_trace *trace, const pd_query *query, pd_problem *error) {
    if (pd_query_accepts_all(query)) return NULL;
    pd_filter *filter = calloc(1, sizeof *filter);
    if (filter) {
        filter->inspection.trace = trace;
        pd_query_copy(&filter->query, query);
        if (!pd_query_failed(&filter->query) && collect_numbers(filter) &&
            pd_where_parse(&filter->where, pd_buffer_bytes(&query->where), error)) {
            return filter;
        }
    }
    pd_fail_out_of_memory(error); /* This has no effect if the parser has set an error. */
    pd_filter_free(filter);
    return NULL;
}

void pd_filter_free(pd_filter *filter) {
    if (!filter) return;
    pd_query_free(&filter->query);
    pd_where_free(&filter->where);
    for (size_t key = 0; key < PD_QUERY_LIST_COUNT; key++) pd_map_free(&filter->numbers[key]);
    pd_array_free(&filter->plans);
    pd_array_free(&filter->comm_verdicts);
    pd_names_free(&filter->open_matches);
    pd_inspection_free(&filter->inspection);
    free(filter);
}

static bool has_glob_for(const pd_query_list *list, pd_bytes text) {
    for (pd_cursor items = pd_cursor_over(pd_buffer_bytes(&list->items), false); items.left;) {
        if (pd_goes_by(pd_take_string(&items), text)) return true;
    }
    return !list->is_given;
}

static bool has_name(const pd_query_list *names, const pd_shape *shape) {
    /* An EventHeader event also goes by its tracepoint's name. */
    return has_glob_for(names, shape->name) ||
           (shape->header && shape->type && has_glob_for(names, shape->type->name));
}

static bool is_decided_by_shape(const pd_bound_path *bound) {
    return !bound->schema || (bound->source == PD_IN_ATTRIBUTES &&
                              pd_attribute_is_of_shape((pd_attribute)bound->steps->position));
}

/* A test whose result is decided already, or makes no difference, has only one successor. */
static uint16_t skip_decided(const pd_filter_test *tests, uint16_t at) {
    return at < PD_WHERE_REJECT && tests[at].next[0] == tests[at].next[1] ? tests[at].next[0] : at;
}

/* The tests after `at` must be planned already. */
static void plan_test(pd_filter *filter, const pd_shape *shape, pd_filter_test *tests, size_t at) {
    const pd_comparison *comparison = &filter->where.comparisons.items[at];
    pd_filter_test *planned = &tests[at];
    pd_bound_path bound =
        pd_bind_comparison(comparison, filter->inspection.trace, shape, &filter->where.arena);
    if (pd_comparison_fits(comparison, bound.kind)) planned->bound = bound;
    planned->needs_record = pd_bound_path_needs_record(&planned->bound);
    planned->needs_stack = pd_attribute_is_of_stack(pd_bound_path_attribute(&planned->bound));
    planned->is_of_place = pd_attribute_is_of_place(pd_bound_path_attribute(&planned->bound));
    planned->next[0] = skip_decided(tests, comparison->next[0]);
    planned->next[1] = skip_decided(tests, comparison->next[1]);
    if (!is_decided_by_shape(&planned->bound)) return;
    const pd_event any = {.shape = shape};
    pd_inspect(&filter->inspection, &any);
    bool holds = pd_comparison_holds(comparison, &planned->bound, &filter->inspection);
    planned->next[!holds] = planned->next[holds];
    pd_inspect(&filter->inspection, NULL);
}

const pd_filter_plan *pd_filter_make_plan(pd_filter *filter, const pd_shape *shape) {
    bool is_named = has_name(&filter->query.lists[PD_QUERY_NAME], shape);
    size_t count = is_named ? filter->where.comparisons.count : 0;
    pd_filter_test *tests = pd_arena_new(&filter->where.arena, pd_filter_test, count);
    if (!tests || !pd_array_cover(&filter->plans, shape->index)) return NULL;
    for (size_t at = count; at-- > 0;) plan_test(filter, shape, tests, at);
    pd_filter_plan *plan = &filter->plans.items[shape->index];
    *plan = (pd_filter_plan){tests, is_named ? PD_WHERE_ACCEPT : PD_WHERE_REJECT};
    for (size_t at = 0; at < count; at++) {
        plan->tests_place |= tests[at].is_of_place;
        plan->tests_stack |= tests[at].needs_stack;
    }
    if (count) plan->first = skip_decided(tests, 0);
    return filter->where.arena.failed ? NULL : plan;
}

static bool has_comm(pd_filter *filter, const pd_name *comm) {
    if (!comm) return false;
    if (!pd_array_cover(&filter->comm_verdicts, comm->index)) {
        filter->inspection.out_of_memory = true;
        return false;
    }
    uint8_t *known = &filter->comm_verdicts.items[comm->index];
    if (*known == PD_UNDECIDED) {
        *known = has_glob_for(&filter->query.lists[PD_QUERY_COMM], comm->text) ? PD_ACCEPTED
                                                                               : PD_REJECTED;
    }
    return *known == PD_ACCEPTED;
}

PD_HOT_INLINE bool has_number(const pd_filter *filter, pd_query_key key, bool has, int64_t value) {
    return !filter->query.lists[key].is_given ||
           (has && pd_map_get(&filter->numbers[key], (uint64_t)value));
}

/* How much is known of an event. */
typedef enum { KNOWS_OUTLINE, KNOWS_RECORD, KNOWS_STACK } knowledge;

PD_HOT_INLINE pd_filter_verdict judge_by_where(pd_filter *filter, const pd_filter_plan *plan,
                                               const pd_event *event, knowledge known) {
    pd_inspect(&filter->inspection, event);
    size_t at = plan->first;
    while (at < PD_WHERE_REJECT) {
        const pd_filter_test *next = &plan->tests[at];
        if (known == KNOWS_OUTLINE && next->needs_record) return PD_UNDECIDED;
        if (known == KNOWS_RECORD && next->needs_stack) return PD_UNDECIDED;
        at = next->next[pd_comparison_holds(&filter->where.comparisons.items[at], &next->bound,
                                            &filter->inspection)];
    }
    return at == PD_WHERE_ACCEPT ? PD_ACCEPTED : PD_REJECTED;
}

bool pd_filter_range(const pd_filter *filter, uint64_t *from, uint64_t *to) {
    if (!filter || !filter->query.has_range) return false;
    *from = pd_resolve_time(filter->query.from, filter->inspection.trace);
    *to = pd_resolve_time(filter->query.to, filter->inspection.trace);
    return true;
}

PD_HOT_INLINE bool is_in_range(const pd_filter *filter, const pd_event *event) {
    uint64_t from = 0;
    uint64_t to = 0;
    return !pd_filter_range(filter, &from, &to) ||
           (pd_event_has_true_time(event) && event->time >= from && event->time <= to);
}

PD_HOT_INLINE pd_filter_verdict judge(pd_filter *filter, const pd_event *event, knowledge known) {
    const pd_filter_plan *plan = pd_filter_plan_for(filter, event->shape);
    bool is_listed =
        plan && plan->first != PD_WHERE_REJECT && is_in_range(filter, event) &&
        has_number(filter, PD_QUERY_PID, event->flags & PD_HAS_PID, event->pid) &&
        has_number(filter, PD_QUERY_TID, event->flags & PD_HAS_TID, event->tid) &&
        has_number(filter, PD_QUERY_CPU, event->flags & PD_HAS_CPU, event->cpu) &&
        (!filter->query.lists[PD_QUERY_COMM].is_given || has_comm(filter, event->comm));
    return is_listed ? judge_by_where(filter, plan, event, known) : PD_REJECTED;
}

size_t pd_filter_keep(pd_filter *filter, pd_event *events, size_t count, pd_problem *error) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (judge(filter, &events[i], KNOWS_STACK) != PD_ACCEPTED) continue;
        if (kept != i) events[kept] = events[i];
        kept++;
    }
    if (filter->inspection.out_of_memory) pd_fail_out_of_memory(error);
    return kept;
}

static pd_filter_verdict judge_one(pd_filter *filter, const pd_event *event, knowledge known) {
    return judge(filter, event, known);
}

pd_filter_verdict pd_filter_judge(pd_filter *filter, const pd_event *event, bool is_whole,
                                  pd_problem *error) {
    pd_filter_verdict verdict = judge_one(filter, event, is_whole ? KNOWS_STACK : KNOWS_OUTLINE);
    if (filter->inspection.out_of_memory) pd_fail_out_of_memory(error);
    return verdict;
}

bool pd_filter_has_stacks(const pd_filter *filter) {
    bool found = false;
    for (size_t i = 0; filter && i < filter->where.comparisons.count; i++)
        found |= pd_path_needs_stack(&filter->where.comparisons.items[i].path);
    return found;
}

bool pd_filter_needs_stack(pd_filter *filter, const pd_event *event, bool sees_all) {
    /* A sample that has the readings of a group may be judged as each of its events. */
    const pd_event_type *type = event->shape->type;
    if (sees_all && type && type->read_counters) return true;
    const pd_filter_plan *plan = pd_filter_plan_for(filter, event->shape);
    if (!plan || !plan->tests_stack || plan->first >= PD_WHERE_REJECT) return false;
    return sees_all || judge_one(filter, event, KNOWS_RECORD) == PD_UNDECIDED;
}

bool pd_filter_has_times(const pd_filter *filter) {
    if (!filter) return false;
    bool found = filter->query.has_range;
    for (size_t i = 0; i < filter->where.comparisons.count; i++)
        found |= filter->where.comparisons.items[i].has_time;
    return found;
}

bool pd_filter_has_relative_times(const pd_filter *filter) {
    if (!filter) return false;
    bool found = filter->query.from.is_relative || filter->query.to.is_relative;
    for (size_t i = 0; i < filter->where.comparisons.count; i++) {
        const pd_comparison *comparison = &filter->where.comparisons.items[i];
        found |= comparison->has_time && comparison->time.is_relative;
    }
    return found;
}
