/* The names of Linux's system calls, by architecture. */
#ifndef PD_MODEL_SYSCALL_NAMES_H
#define PD_MODEL_SYSCALL_NAMES_H

#include "model/shape.h"

/* `arch` is as `uname -m` gives it. Empty when there is no name. Too slow for each event. */
pd_bytes pd_syscall_name(pd_bytes arch, int32_t number);
/* As pd_errno_name(), but it also knows the errors that only a tracepoint sees. */
pd_bytes pd_syscall_errno_name(int64_t number);

/* Labels a call's number with its name. NULL if the architecture has no table, or when out of
 * memory. */
const pd_label *pd_new_syscall_label(pd_bytes arch, pd_arena *arena);
/* Labels a failed call's result with its errno. */
extern const pd_label pd_syscall_result_label;

#endif
