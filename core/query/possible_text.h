/* Tells a text that a field can never have, such as a misspelt label, from one that no event
 * happens to have. */
#ifndef PD_QUERY_POSSIBLE_TEXT_H
#define PD_QUERY_POSSIBLE_TEXT_H

#include "query/bound_path.h"
#include "query/nearest.h"

enum { PD_EXAMPLES_SIZE = 120 };

/* One comparison's text, tried against the field in one shape after another. */
typedef struct {
    pd_spelling spelling;
    const pd_comparison *comparison;
    const pd_trace *trace;
    pd_pattern_places start;
    const pd_label *last_label; /* The last that was tried. */
    const char *form;           /* What the field looks like, where its words do not say. */
    pd_nearest nearest;
    char examples[PD_EXAMPLES_SIZE];
} pd_text_trial;

void pd_text_trial_start(pd_text_trial *trial, const pd_comparison *comparison,
                         const pd_trace *trace);
/* False only if the literal is a text that nothing at this path can match. */
bool pd_text_is_possible(pd_text_trial *trial, const pd_bound_path *bound);
/* Fails with "bad-query", and says what the field can be. Returns false. */
bool pd_fail_impossible_text(const pd_text_trial *trial, pd_problem *error);

#endif
