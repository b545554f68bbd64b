/* The `where` language, parsed: comparisons that each name the next one to try, as the kernel's
 * own filters do. docs/reference/queries.md has the syntax. */
#ifndef PD_QUERY_WHERE_H
#define PD_QUERY_WHERE_H

#include "base/problem.h"
#include "query/times.h"

enum {
    PD_WHERE_MAX_SIZE = 1 << 20,
    PD_WHERE_MAX_NESTING = 64,
    PD_WHERE_MAX_COMPARISONS = 1024,
    PD_WHERE_MAX_CPUS = 8192,
    PD_WHERE_REJECT = 0xfffe,
    PD_WHERE_ACCEPT = 0xffff,
};

#define PD_EVERY_ELEMENT UINT32_MAX

typedef struct {
    pd_bytes name;
    uint32_t element; /* Or PD_EVERY_ELEMENT. */
} pd_path_step;

/* `a.b[2].c`, or `$tid`. */
typedef struct {
    pd_bytes source;   /* As written. */
    uint32_t position; /* Of `source` in the whole text, in UTF-16 units as JavaScript counts. */
    uint32_t step_count;
    const pd_path_step *steps;
    bool is_attribute; /* It never means a field of the same name. */
    const char *list;  /* The name of the list that it is in, or NULL if it is in a filter. */
} pd_path;

typedef enum {
    PD_OP_EQUAL, /* "!=" is this with `is_negated`. */
    PD_OP_LESS_OR_EQUAL,
    PD_OP_GREATER_OR_EQUAL,
    PD_OP_LESS,
    PD_OP_GREATER,
    PD_OP_AND,
    PD_OP_GLOB,
} pd_operator;

typedef struct {
    enum { PD_IS_INTEGER, PD_IS_FLOAT, PD_IS_TEXT, PD_IS_NULL, PD_IS_CPUS } type;
    bool is_negative;     /* Then `bits` is in two's complement. */
    bool has_replacement; /* The text holds U+FFFD, which stands for any ill-formed bytes. */
    uint64_t bits;        /* For a set of CPUs, their count. */
    double number;        /* It is set for an integer too. */
    pd_bytes bytes;       /* Text; or a bit for each CPU, with no zero byte at the end. */
} pd_literal;

typedef struct {
    pd_path path;
    pd_literal literal;
    /* The literal as a time, for the shapes where the path names the event's own. */
    pd_query_time time;
    bool has_time;
    pd_operator op;
    bool is_negated;
    /* Where to go for each result: a later comparison, PD_WHERE_REJECT or PD_WHERE_ACCEPT. */
    uint16_t next[2];
} pd_comparison;

typedef struct {
    pd_arena arena;
    PD_ARRAY(pd_comparison) comparisons; /* None for a blank text. */
} pd_where;

/* Both fail with "bad-query", whose offset is the place in the text. */
bool pd_where_parse(pd_where *where, pd_bytes text, pd_problem *error);
bool pd_path_parse(pd_path *path, pd_bytes text, pd_arena *arena, pd_problem *error);

void pd_where_free(pd_where *where);

#endif
