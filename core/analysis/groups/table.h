/* The groups, found by their keys. Nothing in a group depends on the order of its events. */
#ifndef PD_ANALYSIS_GROUPS_TABLE_H
#define PD_ANALYSIS_GROUPS_TABLE_H

#include "analysis/groups/keys.h"
#include "analysis/groups/question.h"
#include "base/distribution.h"

enum { PD_KEY_TYPE_BITS = 4 };

/* One key for each path of `by`, and then the time step if there is one. A group stores only as
 * many words as it has keys. */
typedef struct {
    uint64_t types;
    uint64_t words[PD_MAX_GROUP_PATHS + 1];
} pd_group_key;

/* Its key, its sums and its distributions follow it. */
typedef struct {
    uint64_t count;
} pd_group;

typedef struct {
    pd_group_question question;
    pd_keys keys;
    PD_INTERNED(pd_group *) groups;
    PD_ARRAY(pd_group *) counted; /* Those whose count is not 0. */
    pd_arena arena;
    size_t key_count;
    size_t sums_at; /* These are offsets in a group. */
    size_t distributions_at;
    size_t group_size;
    uint64_t size; /* About how many bytes the groups take, with their distributions. */
} pd_group_table;

/* Call it once `question` is parsed. */
void pd_group_table_lay_out(pd_group_table *table);
void pd_group_table_free(pd_group_table *table);
/* Adds the group if it is new. NULL when out of memory. */
pd_group *pd_group_for(pd_group_table *table, const pd_group_key *key);

/* False when out of memory. */
PD_HOT_INLINE bool pd_group_add_count(pd_group_table *table, pd_group *group, uint64_t count) {
    if (PD_UNLIKELY(!group->count) && !pd_array_push(&table->counted, group)) return false;
    group->count += count;
    return true;
}

PD_HOT_INLINE pd_key pd_group_key_at(const pd_group_key *key, size_t position) {
    uint64_t type = key->types >> PD_KEY_TYPE_BITS * position & ((1 << PD_KEY_TYPE_BITS) - 1);
    return (pd_key){key->words[position], (pd_key_type)type};
}

PD_HOT_INLINE void pd_group_key_set(pd_group_key *key, size_t position, pd_key value) {
    uint64_t change = (uint64_t)(pd_group_key_at(key, position).type ^ value.type);
    key->types ^= change << PD_KEY_TYPE_BITS * position;
    key->words[position] = value.word;
}

static inline const pd_group_key *pd_key_of_group(const pd_group *group) {
    return (const pd_group_key *)(group + 1);
}

PD_HOT_INLINE pd_sum *pd_group_sums(const pd_group_table *table, pd_group *group) {
    return (pd_sum *)((uint8_t *)group + table->sums_at);
}

PD_HOT_INLINE pd_distribution *pd_group_distributions(const pd_group_table *table,
                                                      pd_group *group) {
    return (pd_distribution *)((uint8_t *)group + table->distributions_at);
}

#endif
