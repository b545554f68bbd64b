/* The symbols that a recording's stacks and texts use, as text that machine/listing.c reads. */
#ifndef PD_OUTPUT_SYMBOL_EXTRACT_H
#define PD_OUTPUT_SYMBOL_EXTRACT_H

#include "query/job.h"

/* NULL when out of memory. */
pd_sink *pd_symbol_extract_sink_new(void);

#endif
