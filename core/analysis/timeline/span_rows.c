#include "analysis/timeline/span_rows.h"

void pd_span_rows_free(pd_span_rows *rows) {
    pd_array_free(&rows->tracks);
    free(rows->free_at);
    *rows = (pd_span_rows){0};
}

static void update(uint64_t *tree, size_t node) {
    tree[node] = PD_MIN(tree[2 * node], tree[2 * node + 1]);
}

static bool grow(pd_span_rows *rows) {
    size_t leaves = PD_MAX(2 * rows->leaves, 1);
    uint64_t *tree = calloc(2 * leaves, sizeof *tree);
    if (!tree) return false;
    for (size_t i = 0; i < rows->leaves; i++) tree[leaves + i] = rows->free_at[rows->leaves + i];
    for (size_t node = leaves - 1; node > 0; node--) update(tree, node);
    free(rows->free_at);
    rows->free_at = tree;
    rows->leaves = leaves;
    return true;
}

bool pd_span_rows_take(pd_span_rows *rows, uint64_t start, uint64_t end, size_t *row) {
    if ((!rows->leaves || rows->free_at[1] > start) && !grow(rows)) return false;
    uint64_t *tree = rows->free_at;
    size_t node = 1;
    while (node < rows->leaves) node = 2 * node + (tree[2 * node] > start);
    *row = node - rows->leaves;
    tree[node] = end;
    while (node /= 2) update(tree, node);
    return true;
}
