#include "tracefs/print/evaluate.h"

static uint64_t unknown(pd_print_event *event) {
    event->is_unknown = true;
    return 0;
}

pd_bytes pd_expr_bytes(const pd_expr *expr, pd_print_event *event) {
    expr = pd_expr_chosen(expr, event);
    pd_bytes raw = event->raw;
    switch (expr->op) {
    case PD_EXPR_LITERAL:
        return expr->literal;
    case PD_EXPR_SLICE:
        if (expr->place.offset > raw.size) break;
        return (pd_bytes){raw.data + expr->place.offset,
                          PD_MIN(expr->place.size, raw.size - expr->place.offset)};
    case PD_EXPR_DYNAMIC:
        return pd_expr_locate(expr, event);
    case PD_EXPR_ADVANCE: {
        pd_bytes whole = pd_expr_bytes(expr->operands[0], event);
        uint64_t skipped = pd_expr_integer(expr->operands[1], event);
        if (skipped > whole.size) break;
        return (pd_bytes){whole.data + skipped, whole.size - (size_t)skipped};
    }
    default:
        break;
    }
    event->is_unknown = true;
    return (pd_bytes){raw.data, 0};
}

static uint64_t divide(const pd_expr *expr, uint64_t left, uint64_t right, pd_print_event *event) {
    bool wants_rest = expr->op == PD_EXPR_REMAINDER;
    if (right == 0) return unknown(event);
    if (!expr->type.is_signed) return wants_rest ? left % right : left / right;
    if (right == UINT64_MAX) return wants_rest ? 0 : 0 - left; /* INT64_MIN / -1 would trap. */
    return (uint64_t)(wants_rest ? (int64_t)left % (int64_t)right : (int64_t)left / (int64_t)right);
}

PD_HOT_INLINE bool is_less(const pd_expr *comparison, uint64_t a, uint64_t b) {
    return comparison->operands[0]->type.is_signed ? (int64_t)a < (int64_t)b : a < b;
}

PD_HOT_INLINE uint64_t binary(const pd_expr *expr, pd_print_event *event) {
    uint64_t left = pd_expr_integer(expr->operands[0], event);
    uint64_t right = pd_expr_integer(expr->operands[1], event);
    switch (expr->op) {
    case PD_EXPR_EQUAL:
        return left == right;
    case PD_EXPR_NOT_EQUAL:
        return left != right;
    case PD_EXPR_LESS:
        return is_less(expr, left, right);
    case PD_EXPR_GREATER:
        return is_less(expr, right, left);
    case PD_EXPR_LESS_OR_EQUAL:
        return !is_less(expr, right, left);
    case PD_EXPR_GREATER_OR_EQUAL:
        return !is_less(expr, left, right);
    case PD_EXPR_SHIFT_LEFT:
    case PD_EXPR_SHIFT_RIGHT:
        if (right >= (uint64_t)8 * expr->type.size) return unknown(event);
        if (expr->op == PD_EXPR_SHIFT_LEFT) return left << right;
        return expr->type.is_signed ? (uint64_t)((int64_t)left >> right) : left >> right;
    case PD_EXPR_OR:
        return left | right;
    case PD_EXPR_XOR:
        return left ^ right;
    case PD_EXPR_AND:
        return left & right;
    case PD_EXPR_ADD:
        return left + right;
    case PD_EXPR_SUBTRACT:
        return left - right;
    case PD_EXPR_MULTIPLY:
        return left * right;
    default:
        return divide(expr, left, right, event);
    }
}

PD_HOT_INLINE uint64_t unconverted(const pd_expr *expr, pd_print_event *event) {
    if (expr->op >= PD_EXPR_EQUAL && expr->op <= PD_EXPR_REMAINDER) return binary(expr, event);
    const pd_expr *operand = expr->operands[0];
    switch (expr->op) {
    case PD_EXPR_LOAD:
        return pd_load_uint(event->raw.data + expr->place.offset, expr->type.size, event->swap);
    case PD_EXPR_CAST:
        return pd_expr_integer(operand, event);
    case PD_EXPR_CHOICE:
        return pd_expr_integer(pd_expr_chosen(expr, event), event);
    case PD_EXPR_FIRST: {
        pd_bytes array = pd_expr_bytes(operand, event);
        if (array.size < expr->type.size) return unknown(event);
        return pd_load_uint(array.data, expr->type.size, event->swap);
    }
    case PD_EXPR_LENGTH:
        return pd_expr_bytes(operand, event).size;
    case PD_EXPR_LEADING_ZEROS: {
        uint64_t value = pd_expr_integer(operand, event);
        if (value == 0) return unknown(event);
        return (uint64_t)__builtin_clzll(value) - (64 - 8U * operand->type.size);
    }
    case PD_EXPR_SWAP_BYTES:
        return pd_swap_u64(pd_expr_integer(operand, event)) >> (64 - 8 * expr->type.size);
    default:
        return unknown(event);
    }
}

uint64_t pd_expr_compute(const pd_expr *expr, pd_print_event *event) {
    return pd_int_convert(unconverted(expr, event), expr->type);
}
