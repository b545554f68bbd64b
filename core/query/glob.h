/* Shell-style patterns: `*`, `?`, `[a-z]`, `[!a-z]`, and `\` before a character meant literally. */
#ifndef PD_QUERY_GLOB_H
#define PD_QUERY_GLOB_H

#include "base/bytes.h"

/* Both are UTF-8, and the whole text must match. Takes at most the product of their lengths. */
bool pd_glob_matches(pd_bytes pattern, pd_bytes text);

#endif
