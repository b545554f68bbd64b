/* Exercises tracefs formats, for the fuzz targets. */
#ifndef PD_TESTS_FORMATS_H
#define PD_TESTS_FORMATS_H

#include "tracefs/catalog.h"

/* Describes the format, then decodes and renders payloads made from `noise`, in both byte orders.
 */
void exercise_format(const pd_tracefs_format *format, pd_bytes noise);

#endif
