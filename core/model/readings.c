#include "model/readings.h"

void pd_readings_free(pd_readings *readings) {
    pd_map_free(&readings->by_key);
    pd_array_free(&readings->totals);
}

bool pd_readings_to_gain(pd_readings *readings, uint64_t key, uint64_t *total) {
    uint32_t number = pd_map_get(&readings->by_key, key);
    if (!number) {
        return pd_array_push(&readings->totals, *total) &&
               pd_map_set(&readings->by_key, key, (uint32_t)readings->totals.count);
    }
    uint64_t previous = readings->totals.items[number - 1];
    readings->totals.items[number - 1] = *total;
    /* A total that fell was reset, or is that of a new thread with an old id. */
    if (*total >= previous) *total -= previous;
    return true;
}
