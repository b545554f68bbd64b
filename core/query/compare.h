/* One comparison of a filter, against the values that its path picked. */
#ifndef PD_QUERY_COMPARE_H
#define PD_QUERY_COMPARE_H

#include "query/bound_path.h"

/* Binds the comparison's path: to the field's label, if it has one and the literal is a text. */
pd_bound_path pd_bind_comparison(const pd_comparison *comparison, pd_trace *trace,
                                 const pd_shape *shape, pd_arena *arena);
/* Whether values of this kind can be compared with the literal at all. */
bool pd_comparison_fits(const pd_comparison *comparison, pd_kind kind);
/* Whether the event has the field, and any of its values matches; or none does, where the
 * comparison is negated. */
bool pd_comparison_holds(const pd_comparison *comparison, const pd_bound_path *bound,
                         pd_inspection *inspection);
/* Whether the function goes by the comparison's text, negation aside. */
bool pd_function_matches(const pd_comparison *comparison, const pd_function_name *function);
/* The same for its binary, which goes by its path and by its file's name. */
bool pd_binary_matches(const pd_comparison *comparison, const pd_function_name *function);

static inline bool pd_kind_is_integer(pd_kind kind) {
    return kind >= PD_KIND_BOOL && kind <= PD_KIND_U64;
}

static inline bool pd_kind_is_float(pd_kind kind) {
    return kind == PD_KIND_F32 || kind == PD_KIND_F64;
}

static inline bool pd_kind_has_bytes(pd_kind kind) {
    return kind >= PD_KIND_TEXT && kind <= PD_KIND_IP;
}

/* Of an integer. */
static inline bool pd_scalar_is_negative(const pd_scalar *scalar) {
    return scalar->kind != PD_KIND_U64 && scalar->value.i < 0;
}

/* Of an integer or a float. */
static inline double pd_scalar_number(const pd_scalar *scalar) {
    if (pd_kind_is_float(scalar->kind)) return scalar->value.f;
    return scalar->kind == PD_KIND_U64 ? (double)scalar->value.u : (double)scalar->value.i;
}

#endif
