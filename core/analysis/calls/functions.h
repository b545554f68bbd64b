/* The functions that frames are in, numbered from 0. All zeros is an empty table. */
#ifndef PD_ANALYSIS_CALLS_FUNCTIONS_H
#define PD_ANALYSIS_CALLS_FUNCTIONS_H

#include "base/buffer.h"
#include "base/names.h"
#include "query/function_name.h"

#define PD_NO_NUMBER UINT32_MAX

typedef struct {
    pd_bytes name; /* See pd_add_function_name(). */
    pd_bytes full_name;
    /* Tells it apart from other overloads and instantiations. See analysis/calls/overloads.h. */
    pd_bytes distinct_name;
    uint32_t name_start; /* In `full_name`, after any return type. */
    uint32_t number;
    /* The kind of code and the binary, as far as they tell functions apart. */
    const pd_name *home;
    /* The function whose totals it adds to. That is itself, unless it stands for the inlined copies
     * of one that is also called. */
    uint32_t counted_as;
    const pd_source_line *line; /* That of its first frame, or NULL. */
    const pd_binary *binary;
    /* With `has_offset`, this is of its start in the binary. An inlined function has the line of
     * its declaration here, which keeps apart the static functions of one name. */
    uint64_t offset;
    /* Tells it apart from others of its name. See analysis/calls/namesakes.h. */
    pd_bytes qualifier;
    bool has_offset;
    bool has_namesake_in_binary;
    bool is_kernel;
    bool is_jit;
    bool has_symbol;
    bool is_inline;
    bool is_cut;
    bool is_thread; /* It is not a function, but a thread's name at the root of its stacks. */
} pd_function;

/* When two symbols of one name are the same function. */
typedef enum {
    PD_SAME_BY_PATH,  /* At one place in files of the same path and build id. */
    PD_SAME_BY_BUILD, /* At one place in any copy of a build, or anywhere in one JIT's code. */
    PD_SAME_BY_KIND,  /* If both or neither are the kernel's, a JIT's, and inlined. */
    PD_SAME_BY_NAME,  /* Always, even if one is inlined or is the compiler's clone. */
} pd_sameness;

typedef struct {
    PD_INTERNED(pd_function) all;
    pd_sameness sameness;
    bool is_qualified;
    pd_map by_pointers; /* It is only a cache. */
    pd_names homes;
    pd_arena arena; /* Holds the names that no symbol has. */
    pd_buffer scratch;
} pd_functions;

void pd_functions_free(pd_functions *functions);

/* Each gives PD_NO_NUMBER when out of memory. */
uint32_t pd_functions_add(pd_functions *functions, const pd_frame *frame);
uint32_t pd_functions_add_thread(pd_functions *functions, pd_bytes name);

static inline uint32_t pd_function_of(pd_functions *functions, const pd_frame *frame) {
    uint32_t found = pd_map_get(&functions->by_pointers, pd_frame_pointers(frame));
    return PD_LIKELY(found) ? found - 1 : pd_functions_add(functions, frame);
}

/* Orders functions by name, and those of one name by their binaries and offsets. */
bool pd_is_function_before(const pd_function *a, const pd_function *b);

/* Appends bytes that are equal for all the copies of a build. Accepts NULL. */
void pd_add_build_identity(pd_buffer *text, const pd_binary *binary);

/* Adds members to an open object. */
void pd_function_describe(const pd_function *function, pd_buffer *doc);

#endif
