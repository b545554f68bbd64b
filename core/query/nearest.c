#include "query/nearest.h"

#include <ctype.h>
#include <stdio.h>

/* Levenshtein distance, in which a change of case costs nothing. */
static size_t edit_distance(pd_bytes a, pd_bytes b) {
    uint8_t row[PD_NEAREST_MAX_LENGTH + 1];
    for (size_t j = 0; j <= b.size; j++) row[j] = (uint8_t)j;
    for (size_t i = 0; i < a.size; i++) {
        int diagonal = row[0]++;
        for (size_t j = 0; j < b.size; j++) {
            int replaced = diagonal + (tolower(a.data[i]) != tolower(b.data[j]));
            diagonal = row[j + 1];
            row[j + 1] = (uint8_t)PD_MIN(replaced, PD_MIN(diagonal, row[j]) + 1);
        }
    }
    return row[b.size];
}

pd_nearest pd_nearest_to(pd_bytes wanted) {
    wanted.size = PD_MIN(wanted.size, PD_NEAREST_MAX_LENGTH);
    return (pd_nearest){.wanted = wanted, .best_distance = wanted.size / 2 + 2};
}

void pd_nearest_offer(pd_nearest *nearest, pd_bytes name, pd_bytes part) {
    if (name.size >= PD_NEAREST_MAX_LENGTH) return;
    size_t distance =
        PD_MIN(edit_distance(nearest->wanted, name), edit_distance(nearest->wanted, part) + 1);
    if (distance >= nearest->best_distance) return;
    nearest->best_distance = distance;
    (void)snprintf(nearest->advice, sizeof nearest->advice, " Did you mean %.*s?",
                   PD_BYTES_ARGS(name));
}
