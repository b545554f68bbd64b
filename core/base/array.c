#include "base/array.h"

bool pd_array_grow(void *items, size_t *capacity, size_t count, size_t more, size_t item_size) {
    size_t most = SIZE_MAX / 2 / item_size;
    if (more > most - count) return false;
    size_t wanted = PD_MIN(PD_MAX(count + more, *capacity + *capacity / 2 + 4), most);
    void *data;
    memcpy(&data, items, sizeof data);
    data = realloc(data, wanted * item_size + PD_PADDING);
    if (!data) return false;
    memcpy(items, &data, sizeof data);
    *capacity = wanted;
    return true;
}
