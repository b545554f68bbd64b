/* Encodes the values of a Parquet page. The host's library writes the headers and the footer, and
 * compresses. It would take thirty times as long over the values, as it makes a bigint of each. */
#ifndef PD_OUTPUT_EXPORT_PARQUET_H
#define PD_OUTPUT_EXPORT_PARQUET_H

#include "base/buffer.h"

/* Appends 32-bit numbers of up to `width` bits in the RLE and bit-packing hybrid, in which Parquet
 * stores levels and a dictionary's indexes. */
void pd_parquet_add_runs(pd_bytes numbers, unsigned width, pd_buffer *out);

typedef struct {
    unsigned size; /* Of each number: 4 or 8. */
    bool is_signed;
    bool is_rising; /* Each is close to the one before, as times are. They have 8 bytes. */
} pd_parquet_numbers;

/* Appends three 64-bit words: the least number, the greatest, and the length of the dictionary.
 * Then come the dictionary's numbers, and the page's values. Those are DELTA_BINARY_PACKED for
 * rising numbers; otherwise RLE_DICTIONARY if few of them differ, and PLAIN if the dictionary is
 * empty. There must be at least one number. */
void pd_parquet_add_numbers(pd_bytes numbers, pd_parquet_numbers type, pd_buffer *out);

#endif
