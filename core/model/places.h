/* Where values are stored in a record, so that an output can leave them there or copy them with no
 * decoding. All are little-endian. */
#ifndef PD_MODEL_PLACES_H
#define PD_MODEL_PLACES_H

#include "model/schema.h"

/* The offsets of an event's own values in its record. Each is a multiple of its value's size. */
typedef struct pd_record_places {
    uint8_t time, id, ip, period; /* Of 64 bits. */
    uint8_t pid, tid, cpu, raw_size;
    /* An event whose `raw` starts elsewhere is damaged, and these places do not hold for it. */
    uint8_t raw;
    uint64_t fixed_period; /* Every event's period, if `period` is 0. */
} pd_record_places;

/* An integer field, or a short array of them, at the same offset in every payload. */
typedef struct {
    uint32_t offset;
    uint8_t size; /* 1, 2, 4 or 8; or 0 for a field that has no such place. */
    uint8_t stride;
    uint8_t count;
    bool is_signed;
} pd_field_place;

/* A schema, split into the fields that have a place and the rest. */
typedef struct {
    const pd_field_place *places; /* One for each of the schema's fields. */
    const pd_schema *rest;        /* It finds all the faults that the whole schema would. */
    /* If `rest` has no fields, the only fault is a payload that is shorter than this. */
    uint32_t fixed_size;
} pd_split_schema;

#endif
