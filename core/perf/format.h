/* perf.data, as perf, simpleperf and perf-collect write it. */
#ifndef PD_PERF_FORMAT_H
#define PD_PERF_FORMAT_H

#include "model/trace.h"

extern const pd_format pd_perf_format;

#endif
