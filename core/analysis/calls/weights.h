/* What a function, a line or a binary weighs in the stacks of one tree. */
#ifndef PD_ANALYSIS_CALLS_WEIGHTS_H
#define PD_ANALYSIS_CALLS_WEIGHTS_H

#include "base/document.h"

/* One distinct stack, with all of its samples. */
typedef struct {
    uint64_t samples;
    uint64_t period;
    uint32_t number; /* From 1. */
} pd_stack_weight;

typedef struct {
    uint64_t self_samples;
    uint64_t self_period;
    uint64_t total_samples;
    uint64_t total_period;
    uint32_t last_stack; /* The last that was counted, so that recursion counts once. */
} pd_weights;

/* A stack's frames must come innermost first. */
PD_HOT_INLINE void pd_weights_add(pd_weights *weights, const pd_stack_weight *stack,
                                  bool is_innermost) {
    if (weights->last_stack == stack->number) return;
    weights->last_stack = stack->number;
    weights->total_samples += stack->samples;
    weights->total_period += stack->period;
    if (!is_innermost) return;
    weights->self_samples += stack->samples;
    weights->self_period += stack->period;
}

/* Ranks by self period, and then by total period. */
static inline bool pd_is_heavier(const pd_weights *a, const pd_weights *b) {
    if (a->self_period != b->self_period) return a->self_period > b->self_period;
    return a->total_period > b->total_period;
}

/* Adds members to an open object. */
static inline void pd_weights_describe(const pd_weights *weights, pd_buffer *doc) {
    pd_doc_number(doc, "selfSamples", (int64_t)weights->self_samples);
    pd_doc_number(doc, "selfPeriod", (int64_t)weights->self_period);
    pd_doc_number(doc, "totalSamples", (int64_t)weights->total_samples);
    pd_doc_number(doc, "totalPeriod", (int64_t)weights->total_period);
}

#endif
