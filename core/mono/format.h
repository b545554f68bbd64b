/* The .mprof log of Mono's logging profiler, as Mono 2.0 to 2.8 wrote it. */
#ifndef PD_MONO_FORMAT_H
#define PD_MONO_FORMAT_H

#include "model/trace.h"

extern const pd_format pd_mono_format;

#endif
