/* Growing arrays of any type; all zeros is an empty one. Growth moves the items, which are
 * followed by PD_PADDING. */
#ifndef PD_BASE_ARRAY_H
#define PD_BASE_ARRAY_H

#include "base/bytes.h"

#include <stdlib.h>

#define PD_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* `items` is the address of the array's pointer. */
bool pd_array_grow(void *items, size_t *capacity, size_t count, size_t more, size_t item_size);

/* Makes room for `more` items past the count; false when out of memory. */
#define pd_array_reserve(array, more)                                                              \
    (PD_LIKELY((array)->capacity - (array)->count >= (more)) ||                                    \
     pd_array_grow(&(array)->items, &(array)->capacity, (array)->count, (more),                    \
                   sizeof(__typeof__(*(array)->items))))

/* Appends a value; false when out of memory. */
#define pd_array_push(array, ...)                                                                  \
    (pd_array_reserve(array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

/* Appends zeroed items until there is one at `index`; false when out of memory. */
#define pd_array_cover(array, index)                                                               \
    (PD_LIKELY((index) < (array)->count) ||                                                        \
     (pd_array_reserve(array, (size_t)(index) + 1 - (array)->count) &&                             \
      (memset((array)->items + (array)->count, 0,                                                  \
              ((size_t)(index) + 1 - (array)->count) * sizeof(__typeof__(*(array)->items))),       \
       (array)->count = (size_t)(index) + 1, true)))

#define pd_array_free(array) (free((array)->items), memset((array), 0, sizeof *(array)))

#endif
