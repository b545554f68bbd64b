/* An overload is called by its full name without the return type, if that is short enough to read.
 * Otherwise it gets an excerpt, from where that name first differs from the one most like it. */
#include "analysis/calls/overloads.h"

#include "base/sort.h"

enum { LONGEST_WHOLE = 80, LONGEST_EXCERPT = 56, LONGEST_LEAD = 40 };

static pd_bytes signature_of(const pd_function *function) {
    pd_bytes name = function->full_name;
    return (pd_bytes){name.data + function->name_start, name.size - function->name_start};
}

static size_t common_size(pd_bytes a, pd_bytes b) {
    size_t size = 0;
    while (size < a.size && size < b.size && a.data[size] == b.data[size]) size++;
    return size;
}

static bool is_before(const void *first, const void *second) {
    const pd_function *a = *(pd_function *const *)first;
    const pd_function *b = *(pd_function *const *)second;
    int order = pd_bytes_compare(a->name, b->name);
    return (order ? order : pd_bytes_compare(signature_of(a), signature_of(b))) < 0;
}

static bool is_inside_character(pd_bytes text, size_t at) {
    return at < text.size && (text.data[at] & 0xc0) == 0x80;
}

/* GCC's copies of a function end in one or more " [clone .KIND.N]", which are easy to read past. */
static size_t size_without_clones(pd_bytes text) {
    size_t size = 0;
    while (size < text.size && !pd_bytes_start_with((pd_bytes){text.data + size, text.size - size},
                                                    PD_LITERAL(" [clone "))) {
        size++;
    }
    return size;
}

static pd_bytes distinct_name(pd_arena *arena, const pd_function *function, size_t difference) {
    pd_bytes text = signature_of(function);
    if (size_without_clones(text) <= LONGEST_WHOLE) return text;
    /* The excerpt starts with the argument that holds the difference. */
    size_t from = PD_MIN(difference, text.size - 1);
    while (from && difference - from < LONGEST_LEAD && !strchr("<(,", text.data[from - 1])) from--;
    while (from && is_inside_character(text, from)) from--;
    from += text.data[from] == ' ';
    /* An empty list of parameters would otherwise be only ")". */
    from -= from && text.data[from - 1] == '(';
    size_t to = PD_MIN(from + LONGEST_EXCERPT, text.size);
    while (is_inside_character(text, to)) to++;
    return pd_arena_printf(arena, "%.*s [%s%.*s%s]", PD_BYTES_ARGS(function->name),
                           from ? "..." : "", (int)(to - from), (const char *)text.data + from,
                           to < text.size ? "..." : "");
}

/* `group` has the functions of one short name, sorted by their signatures. */
static void name_group(pd_arena *arena, pd_function **group, size_t count) {
    size_t before = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        pd_bytes signature = signature_of(group[first]);
        while (end < count && pd_bytes_equal(signature_of(group[end]), signature)) end++;
        if (end - first == count) return;
        size_t after = end < count ? common_size(signature, signature_of(group[end])) : 0;
        pd_bytes name = distinct_name(arena, group[first], PD_MAX(before, after));
        for (size_t i = first; i < end; i++) group[i]->distinct_name = name;
        before = after;
    }
}

/* Two excerpts can be equal, and so can two full names. Those get their qualifiers as well. */
static bool break_ties(pd_arena *arena, pd_function **functions, size_t count) {
    pd_map uses = {0};
    bool is_counted = true;
    for (size_t i = 0; i < count && is_counted; i++) {
        if (!functions[i]->distinct_name.size) continue;
        uint64_t hash = pd_bytes_hash(functions[i]->distinct_name);
        is_counted = pd_map_set(&uses, hash, pd_map_get(&uses, hash) + 1);
    }
    for (size_t i = 0; i < count; i++) {
        pd_bytes *name = &functions[i]->distinct_name;
        if (!name->size || pd_map_get(&uses, pd_bytes_hash(*name)) < 2) continue;
        *name = pd_arena_printf(arena, "%.*s [%.*s]", PD_BYTES_ARGS(*name),
                                PD_BYTES_ARGS(functions[i]->qualifier));
    }
    pd_map_free(&uses);
    return is_counted;
}

bool pd_name_overloads(pd_functions *functions) {
    PD_ARRAY(pd_function *) namesakes = {0};
    bool is_done = true;
    for (size_t i = 0; i < functions->all.count && is_done; i++) {
        pd_function *function = &functions->all.items[i];
        if (function->qualifier.size) is_done = pd_array_push(&namesakes, function);
    }
    pd_function **sorted = namesakes.items;
    size_t count = namesakes.count;
    pd_arena *arena = &functions->arena;
    is_done = is_done && pd_sort(sorted, count, sizeof(pd_function *), is_before);
    for (size_t first = 0, end = 0; is_done && first < count; first = end) {
        while (end < count && pd_bytes_equal(sorted[end]->name, sorted[first]->name)) end++;
        name_group(arena, sorted + first, end - first);
    }
    is_done = is_done && break_ties(arena, sorted, count) && !arena->failed;
    pd_array_free(&namesakes);
    return is_done;
}
