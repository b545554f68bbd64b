/* A stack as queries see it: the names of its functions. */
#ifndef PD_MODEL_NAMED_STACK_H
#define PD_MODEL_NAMED_STACK_H

#include "base/array.h"

typedef struct {
    pd_bytes name;      /* As reports show it. It is followed by PD_PADDING. */
    pd_bytes full_name; /* The symbol's own, with any parameters; empty without a symbol. */
    pd_bytes binary;    /* Its path; empty when unknown. */
} pd_function_name;

typedef struct pd_named_stack {
    PD_ARRAY(const pd_function_name *) functions; /* Innermost first. There is at least one. */
} pd_named_stack;

#endif
