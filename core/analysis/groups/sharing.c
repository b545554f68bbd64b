#include "analysis/groups/sharing.h"

void pd_group_table_give(pd_group_table *table, pd_buffer *notes) {
    const uint8_t *counts = table->question.counts;
    for (size_t i = 0; i < table->counted.count; i++) {
        pd_group *group = table->counted.items[i];
        for (size_t j = 0; j < table->key_count; j++)
            pd_key_give(&table->keys, pd_group_key_at(pd_key_of_group(group), j), notes);
        pd_buffer_add(notes, &group->count, sizeof group->count);
        group->count = 0;
        pd_buffer_add(notes, pd_group_sums(table, group), counts[PD_GROUP_SUM] * sizeof(pd_sum));
        memset(pd_group_sums(table, group), 0, counts[PD_GROUP_SUM] * sizeof(pd_sum));
        for (size_t j = 0; j < counts[PD_GROUP_STATS]; j++) {
            pd_distribution *distribution = &pd_group_distributions(table, group)[j];
            table->size -= pd_distribution_size(distribution);
            pd_distribution_give(distribution, notes);
        }
    }
    table->counted.count = 0;
}

static bool take_group(pd_group_table *table, pd_cursor *notes) {
    pd_group_key key = {0};
    for (size_t i = 0; i < table->key_count; i++)
        pd_group_key_set(&key, i, pd_key_take(&table->keys, notes));
    pd_group *group = pd_group_for(table, &key);
    if (!group || !pd_group_add_count(table, group, pd_take_u64(notes))) return false;
    for (size_t i = 0; i < table->question.counts[PD_GROUP_SUM]; i++) {
        pd_sum more;
        pd_take_copy(notes, &more, sizeof more);
        pd_sum *sum = &pd_group_sums(table, group)[i];
        if (more.has_terms) pd_sum_add(sum, pd_natural(more.low));
        sum->high += more.high;
    }
    for (size_t i = 0; i < table->question.counts[PD_GROUP_STATS]; i++) {
        pd_distribution *distribution = &pd_group_distributions(table, group)[i];
        table->size -= pd_distribution_size(distribution);
        if (!pd_distribution_take(distribution, notes)) return false;
        table->size += pd_distribution_size(distribution);
    }
    return !table->keys.out_of_memory;
}

bool pd_group_table_take(pd_group_table *table, pd_cursor *notes) {
    while (notes->left) {
        if (!take_group(table, notes)) return false;
    }
    return true;
}
