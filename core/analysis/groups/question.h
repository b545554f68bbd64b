/* What to group by and what to measure, and what the events have shown of those fields. */
#ifndef PD_ANALYSIS_GROUPS_QUESTION_H
#define PD_ANALYSIS_GROUPS_QUESTION_H

#include "query/bound_path.h"

enum { PD_MAX_GROUP_PATHS = 15 };

typedef enum { PD_GROUP_BY, PD_GROUP_SUM, PD_GROUP_STATS, PD_GROUP_ROLE_COUNT } pd_group_role;

typedef struct {
    pd_bytes paths[PD_GROUP_ROLE_COUNT]; /* Each path is ended by a NUL. */
    uint64_t every;                      /* The nanoseconds of a time step, or 0. */
    uint32_t top;                        /* How many groups to give, of each time step. */
    uint64_t memory_limit;               /* In bytes. */
    bool with_labels;
    bool with_histograms;
} pd_group_options;

typedef struct {
    pd_path path;
    /* These sum up the shapes that were met. */
    bool has_wide;         /* Some have 64-bit integers here. */
    bool has_floats;       /* Some have floats. */
    bool has_hex;          /* Some show integers in hex. */
    bool has_decimal;      /* Some show them in decimal. */
    bool has_unnamed_code; /* Some have addresses of kernel code, and nothing to name them. */
    pd_names labelled;     /* The names of those that have labels. */
} pd_group_column;

typedef struct {
    pd_group_options options; /* Without its `paths`. */
    pd_group_column columns[PD_GROUP_ROLE_COUNT][PD_MAX_GROUP_PATHS];
    uint8_t counts[PD_GROUP_ROLE_COUNT];
    pd_arena arena;
} pd_group_question;

/* A column in one shape. */
typedef struct {
    pd_bound_path path; /* It has no schema where the shape has nothing that fits the role. */
    int array_step;     /* The step of the path that takes every element of an array, or -1. */
} pd_bound_column;

/* `question` starts as all zeros. */
bool pd_group_question_parse(pd_group_question *question, const pd_group_options *options,
                             pd_problem *error);
void pd_group_question_free(pd_group_question *question);

/* Also notes the column's type. Lack of memory sets the arena's `failed`. */
pd_bound_column pd_group_bind(pd_group_question *question, pd_group_role role, size_t position,
                              pd_trace *trace, const pd_shape *shape);
/* Fails if some path fits none of the trace's shapes. */
bool pd_group_question_check(pd_group_question *question, pd_trace *trace, pd_problem *error);
/* Says which keys would be clearer with symbols. */
void pd_group_question_warn(const pd_group_question *question, pd_warnings *warnings);
/* Adds `by`, `sum` and `stats` to an open object. */
void pd_group_question_describe(const pd_group_question *question, pd_buffer *doc);

#endif
