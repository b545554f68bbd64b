#include "analysis/groups/table.h"

/* What finding and sorting a group take, on average. */
enum { GROUP_OVERHEAD = 128 };

void pd_group_table_lay_out(pd_group_table *table) {
    const uint8_t *counts = table->question.counts;
    table->key_count = counts[PD_GROUP_BY] + (size_t)(table->question.options.every != 0);
    table->sums_at = sizeof(pd_group) + (1 + table->key_count) * sizeof(uint64_t);
    table->distributions_at = table->sums_at + counts[PD_GROUP_SUM] * sizeof(pd_sum);
    table->group_size = table->distributions_at + counts[PD_GROUP_STATS] * sizeof(pd_distribution);
}

void pd_group_table_free(pd_group_table *table) {
    for (size_t i = 0; i < table->groups.count; i++) {
        pd_distribution *distributions = pd_group_distributions(table, table->groups.items[i]);
        for (size_t j = 0; j < table->question.counts[PD_GROUP_STATS]; j++) {
            pd_distribution_free(&distributions[j]);
        }
    }
    pd_interned_free(&table->groups);
    pd_array_free(&table->counted);
    pd_arena_free(&table->arena);
    pd_keys_free(&table->keys);
    pd_group_question_free(&table->question);
}

typedef struct {
    const pd_group_key *key;
    size_t count;
} wanted_group;

PD_HOT_INLINE bool has_key(const void *item, const void *wanted) {
    const pd_group_key *key = pd_key_of_group(*(pd_group *const *)item);
    const wanted_group *other = wanted;
    uint64_t difference = key->types ^ other->key->types;
    for (size_t i = 0; i < other->count; i++) difference |= key->words[i] ^ other->key->words[i];
    return difference == 0;
}

PD_COLD pd_group *add_group(pd_group_table *table, const pd_group_key *key, uint64_t hash) {
    pd_group *group = pd_arena_alloc(&table->arena, 1, table->group_size);
    if (!group) return NULL;
    memcpy(group + 1, key, table->sums_at - sizeof *group);
    table->size += table->group_size + GROUP_OVERHEAD;
    return pd_interned_add(&table->groups, hash, group) ? group : NULL;
}

pd_group *pd_group_for(pd_group_table *table, const pd_group_key *key) {
    wanted_group wanted = {key, table->key_count};
    uint64_t hash = key->types;
    for (size_t i = 0; i < wanted.count; i++) {
        hash = ((hash << 32 | hash >> 32) ^ key->words[i]) * PD_HASH_MULTIPLIER;
    }
    uint32_t found = pd_interned_find(&table->groups, hash, has_key, &wanted);
    return found ? table->groups.items[found - 1] : add_group(table, key, hash);
}
