/* Tells the user of fields, names and times that the recording does not have. */
#include "base/cursor.h"
#include "query/compare.h"
#include "query/filter_state.h"
#include "query/possible_text.h"
#include "query/suggest.h"
#include "symbols/file.h"

static const char *advice_for(pd_kind kind) {
    if (kind == PD_KIND_STRUCT) return "a struct; name one of its members after a dot";
    if (pd_kind_has_bytes(kind)) return "text; put the value in quotes";
    if (pd_kind_is_float(kind)) return "a float; compare it with a number, and do not use & or ~";
    return "a number; write the value without quotes";
}

static bool rejects_shape(pd_filter *filter, const pd_shape *shape) {
    const pd_filter_plan *plan = pd_filter_plan_for(filter, shape);
    return plan && plan->first == PD_WHERE_REJECT;
}

/* Whether the comparison can hold for any shape. If not, `*advice` or `trial` says why, unless no
 * shape has the field. */
static bool can_hold(pd_filter *filter, pd_text_trial *trial, bool skips_rejected,
                     const char **advice) {
    pd_trace *trace = filter->inspection.trace;
    const pd_comparison *comparison = trial->comparison;
    for (size_t i = 0; i < trace->shapes.count; i++) {
        const pd_shape *shape = trace->shapes.items[i];
        pd_bound_path bound = pd_bind_comparison(comparison, trace, shape, &filter->where.arena);
        if (!bound.schema || (skips_rejected && rejects_shape(filter, shape))) continue;
        if (bound.pick == PD_PICK_FUNCTION && !trace->kernel_namer) {
            *advice = "unknown without kernel symbols; give the recording machine's kallsyms";
        } else if (!pd_comparison_fits(comparison, bound.kind)) {
            *advice = advice_for(bound.kind);
        } else if (pd_text_is_possible(trial, &bound)) {
            return true;
        }
    }
    return false;
}

static bool check_comparison(pd_filter *filter, const pd_comparison *comparison,
                             pd_problem *error) {
    const pd_trace *trace = filter->inspection.trace;
    const pd_path *path = &comparison->path;
    const char *advice = NULL;
    pd_text_trial trial;
    pd_text_trial_start(&trial, comparison, trace);
    /* Many events have a `flags` or a `state`, so a text must suit those that the query chooses. */
    bool holds = comparison->literal.type == PD_IS_TEXT && can_hold(filter, &trial, true, &advice);
    if (!holds && !trial.form) holds = can_hold(filter, &trial, false, &advice);
    if (filter->where.arena.failed || filter->inspection.out_of_memory)
        return pd_fail_out_of_memory(error);
    if (holds) return true;
    if (trial.form) return pd_fail_impossible_text(&trial, error);
    if (!advice) return !trace->shapes.count || pd_fail_unknown_field(trace, path, error);
    return pd_fail_wrong_type(path, advice, error);
}

bool pd_filter_check_fields(pd_filter *filter, pd_problem *error) {
    for (size_t i = 0; i < filter->where.comparisons.count; i++) {
        if (!check_comparison(filter, &filter->where.comparisons.items[i], error)) return false;
    }
    return true;
}

static bool names_any_event(const pd_trace *trace, pd_bytes glob) {
    for (size_t i = 0; i < trace->shapes.count; i++) {
        if (pd_goes_by(glob, trace->shapes.items[i]->name)) return true;
    }
    for (size_t i = 0; i < trace->types.count; i++) {
        if (pd_goes_by(glob, trace->types.items[i]->name)) return true;
    }
    return false;
}

/* Whether the comparison tests nothing but the event's name, and no event has that name. */
static bool names_no_event(pd_filter *filter, const pd_comparison *comparison) {
    pd_trace *trace = filter->inspection.trace;
    bool is_unknown = trace->shapes.count && !comparison->is_negated;
    for (size_t i = 0; is_unknown && i < trace->shapes.count; i++) {
        const pd_event any = {.shape = trace->shapes.items[i]};
        pd_bound_path bound = pd_bind_path(&comparison->path, any.shape, &filter->where.arena);
        pd_inspect(&filter->inspection, &any);
        is_unknown = pd_bound_path_attribute(&bound) == PD_ATTRIBUTE_NAME &&
                     !pd_comparison_holds(comparison, &bound, &filter->inspection);
    }
    pd_inspect(&filter->inspection, NULL);
    return is_unknown;
}

/* A program's whole name often matches nothing, because the kernel has cut it. */
static void check_thread_name(const pd_trace *trace, pd_bytes name, pd_warnings *warnings) {
    enum { LONGEST_COMM = 15 };
    pd_bytes kept = {name.data, LONGEST_COMM};
    if (name.size <= LONGEST_COMM || !pd_names_find(&trace->names, kept)) return;
    for (size_t i = 0; i < trace->names.all.count; i++) {
        if (pd_goes_by(name, trace->names.all.items[i]->text)) return;
    }
    pd_warn(warnings, "unknown-name", 1, PD_NO_OFFSET,
            "No thread is called %.*s, because Linux keeps only 15 bytes of a name. Did you mean "
            "%.*s?",
            (int)PD_MIN(name.size, PD_NEAREST_MAX_LENGTH), name.data, PD_BYTES_ARGS(kept));
}

static pd_cursor items_of(const pd_filter *filter, pd_query_key key) {
    return pd_cursor_over(pd_buffer_bytes(&filter->query.lists[key].items), false);
}

void pd_filter_check_names(pd_filter *filter, pd_warnings *warnings) {
    const pd_trace *trace = filter->inspection.trace;
    for (pd_cursor rest = items_of(filter, PD_QUERY_NAME); rest.left;) {
        pd_bytes glob = pd_take_string(&rest);
        if (names_any_event(trace, glob)) continue;
        pd_warn_unknown_name(trace, glob, warnings);
        return;
    }
    for (pd_cursor rest = items_of(filter, PD_QUERY_COMM); rest.left;) {
        check_thread_name(trace, pd_take_string(&rest), warnings);
    }
    for (size_t i = 0; i < filter->where.comparisons.count; i++) {
        const pd_comparison *comparison = &filter->where.comparisons.items[i];
        pd_bytes text = comparison->literal.bytes;
        if (comparison->literal.type != PD_IS_TEXT) continue;
        if (names_no_event(filter, comparison)) pd_warn_unknown_name(trace, text, warnings);
        if (pd_glob_matches(PD_LITERAL("*comm"), comparison->path.source))
            check_thread_name(trace, text, warnings);
    }
}

static bool is_in_any_stack(const pd_comparison *comparison, const pd_stack_namer *namer,
                            bool is_binary, pd_nearest *nearest) {
    for (size_t i = 0; i < namer->functions.count; i++) {
        const pd_function_name *function = namer->functions.items[i];
        if ((is_binary ? pd_binary_matches : pd_function_matches)(comparison, function))
            return true;
        pd_bytes name = is_binary ? pd_base_name(function->binary) : function->name;
        if (comparison->op == PD_OP_EQUAL && name.size) pd_nearest_offer(nearest, name, name);
    }
    return namer->functions.count == 0;
}

void pd_filter_check_functions(const pd_filter *filter, const pd_stack_namer *namer,
                               pd_warnings *warnings) {
    for (size_t i = 0; i < filter->where.comparisons.count; i++) {
        const pd_comparison *comparison = &filter->where.comparisons.items[i];
        if (!pd_path_needs_stack(&comparison->path) || comparison->literal.type != PD_IS_TEXT)
            continue;
        bool is_binary = pd_bytes_equal(comparison->path.steps->name, PD_LITERAL("binary"));
        pd_nearest nearest = pd_nearest_to(comparison->literal.bytes);
        if (is_in_any_stack(comparison, namer, is_binary, &nearest)) continue;
        pd_warn(warnings, "unknown-name", 1, PD_NO_OFFSET,
                "No stack that the filter looked at has a %s called %.*s.%s",
                is_binary ? "binary" : "function", PD_BYTES_ARGS(nearest.wanted), nearest.advice);
    }
}

/* Without a `$`, `time` may be a field's name. */
static bool compares_own_time(pd_filter *filter, const pd_comparison *comparison) {
    const pd_trace *trace = filter->inspection.trace;
    if (!comparison->has_time) return false;
    for (size_t i = 0; i < trace->shapes.count && !comparison->path.is_attribute; i++) {
        const pd_shape *shape = trace->shapes.items[i];
        bool is_sample = strcmp(shape->kind, "sample") == 0;
        if (is_sample && pd_schema_find(shape->fields, comparison->path.steps->name) >= 0)
            return false;
    }
    return true;
}

void pd_filter_check_times(pd_filter *filter, pd_warnings *warnings) {
    const pd_trace *trace = filter->inspection.trace;
    uint64_t from = 0;
    uint64_t to = 0;
    if (pd_filter_range(filter, &from, &to)) pd_check_range(trace, from, to, warnings);
    for (size_t i = 0; i < filter->where.comparisons.count; i++) {
        const pd_comparison *comparison = &filter->where.comparisons.items[i];
        if (!compares_own_time(filter, comparison)) continue;
        pd_operator op = comparison->op;
        uint64_t time = pd_resolve_time(comparison->time, trace);
        pd_check_range(trace, op == PD_OP_LESS || op == PD_OP_LESS_OR_EQUAL ? 0 : time,
                       op == PD_OP_GREATER || op == PD_OP_GREATER_OR_EQUAL ? UINT64_MAX : time,
                       warnings);
    }
}

bool pd_filter_check_early(pd_filter *filter, bool with_records, pd_problem *error) {
    if (!filter) return true;
    const pd_trace *trace = filter->inspection.trace;
    for (size_t i = 0; i < trace->types.count; i++) {
        if (!trace->types.items[i]->shape) return true;
    }
    bool (*is_record_field)(pd_bytes) = with_records ? trace->format->is_record_field : NULL;
    for (size_t i = 0; i < filter->where.comparisons.count; i++) {
        const pd_comparison *comparison = &filter->where.comparisons.items[i];
        if (is_record_field && is_record_field(comparison->path.steps->name)) continue;
        if (!check_comparison(filter, comparison, error)) return false;
    }
    return true;
}
