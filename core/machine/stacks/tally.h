/* Counts the resolved stacks that have unnamed frames, or stop early, and the binaries at fault.
 * Each pass has its own tally, so that no sample counts twice. All zeros is an empty tally. */
#ifndef PD_MACHINE_STACKS_TALLY_H
#define PD_MACHINE_STACKS_TALLY_H

#include "base/array.h"
#include "base/problem.h"

/* Why a stack stops before its thread's first function. */
typedef enum {
    PD_NOT_CUT,
    PD_CUT_SHORT_DUMP,
    PD_CUT_UNCOPIED,
    PD_CUT_NO_BINARY,
    PD_CUT_NO_TABLE,
    PD_CUT_GENERATED_CODE,
    PD_CUT_ASTRAY,
    PD_CUT_RETURNED,
    PD_CUT_FULL_BRANCH_STACK,
    PD_CUT_ARCHITECTURE,
    PD_CUT_CAUSE_COUNT,
} pd_cut_cause;

typedef struct {
    pd_cut_cause cause;
    const struct pd_module *module; /* The one that is at fault; or NULL. */
} pd_cut;

typedef struct {
    pd_cut cut;
    uint64_t stacks;
} pd_cut_count;

typedef struct {
    const struct pd_module *module;
    uint64_t stacks;     /* Stacks with an unnamed frame in this binary. */
    uint64_t leaves;     /* Stacks whose innermost frame is such a frame. */
    uint64_t last_stack; /* The number of the last stack counted, from 1. */
} pd_unnamed;

typedef struct pd_tally {
    PD_ARRAY(pd_unnamed) by_path; /* By the modules' `path_index`. */
    PD_ARRAY(pd_cut_count) cuts_by_path;
    uint64_t cuts_by_cause[PD_CUT_CAUSE_COUNT];
    uint64_t stack_count;
    uint64_t unmapped_leaves;
    uint32_t revision; /* The machine's revision when the counting began. */
    bool has_restarted;
    bool is_whole; /* The pass covered all of the recording. */
} pd_tally;

void pd_tally_free(pd_tally *tally);
/* Empties it, because symbols have been added since it began. */
void pd_tally_restart(pd_tally *tally, uint32_t revision);
/* Counts an unnamed frame of the stack that is being resolved. False when out of memory. */
bool pd_tally_add(pd_tally *tally, const struct pd_module *module, bool is_leaf);
/* Counts a stack that stops early. False when out of memory. */
bool pd_tally_add_cut(pd_tally *tally, pd_cut cut);
/* Appends a count of stacks, which is not 0, as a percentage of all. */
void pd_tally_add_share(const pd_tally *tally, uint64_t stacks, pd_buffer *text);

/* warning_of_cut_stacks.c */
void pd_warn_of_cut_stacks(const pd_tally *tally, pd_warnings *warnings);

#endif
