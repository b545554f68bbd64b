/* Samples as chunks of columns, each of one shape. Each output is a value tape with one chunk. */
#ifndef PD_OUTPUT_HOST_TABLES_H
#define PD_OUTPUT_HOST_TABLES_H

#include "job/job.h"
#include "output/host/selection.h"

/* `selection` may be NULL. NULL when out of memory. */
pd_sink *pd_tables_sink_new(const pd_selection *selection);

#endif
