/* Finds the name that the user most likely meant. */
#ifndef PD_QUERY_NEAREST_H
#define PD_QUERY_NEAREST_H

#include "base/bytes.h"

/* Longer names are neither suggested nor quoted in full. */
enum { PD_NEAREST_MAX_LENGTH = 96 };

typedef struct {
    pd_bytes wanted;
    size_t best_distance;
    char advice[PD_NEAREST_MAX_LENGTH + 16]; /* " Did you mean X?", once a name is near enough. */
} pd_nearest;

pd_nearest pd_nearest_to(pd_bytes wanted);
/* Users often type only one `part` of a name, so that is compared too. */
void pd_nearest_offer(pd_nearest *nearest, pd_bytes name, pd_bytes part);

#endif
