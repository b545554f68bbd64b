/* The names of Linux's system calls, by architecture. */
#ifndef PD_MODEL_SYSCALL_NAMES_H
#define PD_MODEL_SYSCALL_NAMES_H

#include "base/bytes.h"

/* `arch` is as `uname -m` gives it. Empty when there is no name. Too slow for each event. */
pd_bytes pd_syscall_name(pd_bytes arch, int32_t number);

#endif
