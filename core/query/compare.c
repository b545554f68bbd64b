#include "query/compare.h"

#include "base/utf8.h"
#include "model/value_text.h"
#include "query/glob.h"
#include "symbols/file.h"

#include <ctype.h>
#include <math.h>

pd_bound_path pd_bind_comparison(const pd_comparison *comparison, pd_trace *trace,
                                 const pd_shape *shape, pd_arena *arena) {
    return comparison->literal.type == PD_IS_TEXT
               ? pd_bind_labelled(&comparison->path, trace, shape, arena)
               : pd_bind_path(&comparison->path, shape, arena);
}

bool pd_comparison_fits(const pd_comparison *comparison, pd_kind kind) {
    if (kind == PD_KIND_VARIANT) return true;
    switch (comparison->literal.type) {
    case PD_IS_TEXT:
        return pd_kind_has_bytes(kind);
    case PD_IS_NULL:
        return kind != PD_KIND_STRUCT;
    case PD_IS_CPUS:
        return pd_kind_is_integer(kind) || kind == PD_KIND_BYTES;
    default:
        return pd_kind_is_integer(kind) || (pd_kind_is_float(kind) && comparison->op != PD_OP_AND);
    }
}

PD_HOT_INLINE bool order_satisfies(pd_operator op, bool is_less, bool is_equal, bool is_greater) {
    if (is_equal) return op <= PD_OP_GREATER_OR_EQUAL;
    if (is_less) return op == PD_OP_LESS || op == PD_OP_LESS_OR_EQUAL;
    return is_greater && (op == PD_OP_GREATER || op == PD_OP_GREATER_OR_EQUAL);
}

PD_HOT_INLINE bool matches_integer(const pd_comparison *comparison, const pd_scalar *scalar) {
    const pd_literal *literal = &comparison->literal;
    uint64_t bits = scalar->value.u;
    if (comparison->op == PD_OP_AND) return bits & literal->bits;
    bool is_negative = pd_scalar_is_negative(scalar);
    /* To the kernel a system call's arguments are unsigned, so its filters say 0xffffff9c for -100.
     */
    if (comparison->op == PD_OP_EQUAL && is_negative) {
        return literal->bits == bits ||
               (scalar->kind == PD_KIND_I32 && literal->bits == (uint32_t)bits);
    }
    bool same_sign = is_negative == literal->is_negative;
    return order_satisfies(comparison->op, same_sign ? bits < literal->bits : is_negative,
                           same_sign && bits == literal->bits, true);
}

static bool matches_float(const pd_comparison *comparison, const pd_scalar *scalar) {
    double value = pd_scalar_number(scalar);
    double wanted = comparison->literal.number;
    /* Rounding makes the literal 0.1 equal to the float that is shown as 0.1. */
    if (scalar->kind == PD_KIND_F32) wanted = (float)wanted;
    bool is_equal = value == wanted || (isnan(value) && isnan(wanted));
    return order_satisfies(comparison->op, isless(value, wanted), is_equal,
                           isgreater(value, wanted));
}

static bool same_code_points(pd_bytes a, pd_bytes b) {
    while (a.size && b.size) {
        if (pd_utf8_take(&a) != pd_utf8_take(&b)) return false;
    }
    return a.size == b.size;
}

static bool matches_text(const pd_comparison *comparison, pd_bytes text) {
    const pd_literal *literal = &comparison->literal;
    if (comparison->op == PD_OP_GLOB) return pd_glob_matches(literal->bytes, text);
    if (literal->has_replacement) return same_code_points(literal->bytes, text);
    return pd_bytes_equal(literal->bytes, text);
}

/* A UUID, an address or bytes, as every output writes them; "==" ignores the digits' case. */
static bool matches_written(const pd_comparison *comparison, const pd_scalar *scalar,
                            pd_inspection *inspection) {
    uint8_t *start = pd_buffer_reserve(
        &inspection->text, PD_SCALAR_ROOM + scalar->value.bytes.size * PD_HEX_BYTES_GROWTH);
    if (!start) {
        inspection->out_of_memory = true;
        return false;
    }
    uint8_t *end = pd_write_scalar(start, scalar->kind, PD_STYLE_PLAIN, &scalar->value);
    pd_bytes text = {start, (size_t)(end - start)};
    pd_bytes wanted = comparison->literal.bytes;
    if (comparison->op == PD_OP_GLOB) return pd_glob_matches(wanted, text);
    bool is_equal = text.size == wanted.size;
    for (size_t i = 0; i < text.size && is_equal; i++) {
        is_equal = tolower(text.data[i]) == tolower(wanted.data[i]);
    }
    return is_equal;
}

/* `mask` has a bit for each CPU. */
static bool matches_mask(const pd_comparison *comparison, pd_bytes mask) {
    pd_bytes cpus = comparison->literal.bytes;
    while (mask.size && !mask.data[mask.size - 1]) mask.size--;
    if (comparison->op == PD_OP_EQUAL) return pd_bytes_equal(mask, cpus);
    for (size_t i = 0; i < mask.size && i < cpus.size; i++) {
        if (mask.data[i] & cpus.data[i]) return true;
    }
    return false;
}

static bool matches_cpus(const pd_comparison *comparison, const pd_scalar *scalar) {
    if (scalar->kind == PD_KIND_BYTES) return matches_mask(comparison, scalar->value.bytes);
    pd_bytes cpus = comparison->literal.bytes;
    uint64_t cpu = scalar->value.u;
    /* As in the kernel, one CPU never equals several. */
    if (comparison->op == PD_OP_EQUAL && comparison->literal.bits != 1) return false;
    return cpu / 8 < cpus.size && cpus.data[cpu / 8] >> cpu % 8 & 1;
}

static bool matches_other(const pd_comparison *comparison, const pd_scalar *scalar,
                          pd_inspection *inspection) {
    unsigned type = comparison->literal.type;
    if (!pd_comparison_fits(comparison, scalar->kind)) return false;
    if (type == PD_IS_TEXT) {
        return scalar->kind == PD_KIND_TEXT ? matches_text(comparison, scalar->value.bytes)
                                            : matches_written(comparison, scalar, inspection);
    }
    if (type == PD_IS_NULL) return scalar->kind == PD_KIND_NULL;
    if (type == PD_IS_CPUS) return matches_cpus(comparison, scalar);
    return matches_float(comparison, scalar);
}

PD_HOT_INLINE bool matches(const pd_comparison *comparison, const pd_scalar *scalar,
                           pd_inspection *inspection) {
    if (comparison->literal.type == PD_IS_INTEGER && pd_kind_is_integer(scalar->kind)) {
        return matches_integer(comparison, scalar);
    }
    return matches_other(comparison, scalar, inspection);
}

static bool time_holds(const pd_comparison *comparison, const pd_inspection *inspection) {
    uint64_t time = inspection->event->time;
    uint64_t wanted = pd_resolve_time(comparison->time, inspection->trace);
    return pd_event_has_true_time(inspection->event) &&
           order_satisfies(comparison->op, time < wanted, time == wanted, true) !=
               comparison->is_negated;
}

/* Only `==` takes the full name, since a glob would match the types of parameters. */
bool pd_function_matches(const pd_comparison *comparison, const pd_function_name *function) {
    return matches_text(comparison, function->name) ||
           (comparison->op == PD_OP_EQUAL && function->full_name.size &&
            matches_text(comparison, function->full_name));
}

bool pd_binary_matches(const pd_comparison *comparison, const pd_function_name *function) {
    return function->binary.size && (matches_text(comparison, function->binary) ||
                                     matches_text(comparison, pd_base_name(function->binary)));
}

/* For a text literal. */
static bool stack_holds(const pd_comparison *comparison, const pd_bound_path *bound,
                        const pd_named_stack *stack) {
    if (!stack) return false;
    pd_attribute attribute = pd_bound_path_attribute(bound);
    if (attribute == PD_ATTRIBUTE_BINARY) {
        const pd_function_name *innermost = stack->functions.items[0];
        return innermost->binary.size &&
               pd_binary_matches(comparison, innermost) != comparison->is_negated;
    }
    uint32_t element = attribute == PD_ATTRIBUTE_FUNCTION ? 0 : bound->steps->element;
    size_t first = element == PD_EVERY_ELEMENT ? 0 : element;
    for (size_t i = first; i < stack->functions.count && i <= element; i++) {
        if (pd_function_matches(comparison, stack->functions.items[i]))
            return !comparison->is_negated;
    }
    return comparison->is_negated && first < stack->functions.count;
}

/* A labelled field of text or bytes also goes by its value. */
static bool matches_unlabelled(const pd_comparison *comparison, const pd_bound_path *bound,
                               pd_inspection *inspection) {
    pd_bound_path unlabelled = pd_bound_path_unlabelled(bound);
    return pd_kind_has_bytes(unlabelled.kind) &&
           pd_comparison_holds(comparison, &unlabelled, inspection) != comparison->is_negated;
}

bool pd_comparison_holds(const pd_comparison *comparison, const pd_bound_path *bound,
                         pd_inspection *inspection) {
    if (bound->is_plain) {
        const pd_value *tape = pd_bound_path_tape(bound, inspection);
        if (!tape) return false;
        pd_scalar scalar = {tape[bound->steps->position], bound->kind};
        return matches(comparison, &scalar, inspection) != comparison->is_negated;
    }
    pd_attribute attribute = pd_bound_path_attribute(bound);
    if (comparison->has_time && attribute == PD_ATTRIBUTE_TIME)
        return time_holds(comparison, inspection);
    if (pd_attribute_is_of_stack(attribute) && comparison->literal.type == PD_IS_TEXT)
        return stack_holds(comparison, bound, inspection->event->named_stack);
    if (!pd_bound_path_read(bound, inspection)) return false;
    for (size_t i = 0; i < inspection->found.count; i++) {
        if (matches(comparison, &inspection->found.items[i], inspection)) {
            return !comparison->is_negated;
        }
    }
    return (bound->label && matches_unlabelled(comparison, bound, inspection)) !=
           comparison->is_negated;
}
