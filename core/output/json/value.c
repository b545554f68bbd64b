#include "output/json/value.h"

#include "base/digits.h"
#include "model/clock.h"

#include <math.h>

/* Returns the option that makes an integer of this style be written as a string. */
static uint32_t option_of_style(pd_style style, const pd_value *value) {
    switch (style) {
    case PD_STYLE_HEX:
        return PD_JSON_HEX_AS_STRING;
    case PD_STYLE_ERRNO:
        return value->u <= PD_LAST_ERRNO ? PD_JSON_KNOWN_ERRNO_AS_STRING
                                         : PD_JSON_UNKNOWN_ERRNO_AS_STRING;
    case PD_STYLE_UNIX_TIME:
        return pd_has_iso_date(value->i) ? PD_JSON_TIME_IN_RANGE_AS_STRING
                                         : PD_JSON_TIME_OUT_OF_RANGE_AS_STRING;
    default:
        return 0;
    }
}

static bool quotes_digits(pd_kind kind, const pd_value *value, uint32_t json) {
    const uint64_t max_safe = ((uint64_t)1 << 53) - 1;
    if (kind < PD_KIND_I64) return false;
    uint64_t magnitude = kind == PD_KIND_I64 && value->i < 0 ? 0 - value->u : value->u;
    return json & PD_JSON_INT64_AS_STRING ||
           (json & PD_JSON_UNSAFE_INT_AS_STRING && magnitude > max_safe);
}

uint8_t *pd_write_json_value(uint8_t *at, pd_kind kind, pd_style style, const pd_value *value,
                             uint32_t json) {
    bool is_string = kind >= PD_KIND_TEXT;
    if (kind == PD_KIND_BOOL && value->u > 1) {
        is_string = json & PD_JSON_ODD_BOOL_AS_STRING;
        if (!is_string) kind = PD_KIND_I32;
    } else if ((kind == PD_KIND_F32 || kind == PD_KIND_F64) && !isfinite(value->f)) {
        is_string = json & PD_JSON_NON_FINITE_AS_STRING;
        if (!is_string) kind = PD_KIND_NULL;
    } else if (kind >= PD_KIND_I32 && kind <= PD_KIND_U64) {
        if (!(json & option_of_style(style, value))) style = PD_STYLE_PLAIN;
        is_string = style != PD_STYLE_PLAIN || quotes_digits(kind, value, json);
    }
    *at = '"';
    at += is_string;
    if (kind == PD_KIND_U64 && style == PD_STYLE_PLAIN) {
        at = pd_write_decimal(at, value->u);
    } else {
        at = kind == PD_KIND_TEXT ? pd_write_json_text(at, value->bytes)
                                  : pd_write_scalar(at, kind, style, value);
    }
    *at = '"';
    return at + is_string;
}
