/* Expected texts come from the C library wherever it has the same conversion. */
#define _POSIX_C_SOURCE 200809L

#include "check.h"
#include "model/clock.h"
#include "model/value_text.h"

#include <arpa/inet.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state ^ *state >> 29;
}

static const char *scalar(char *text, pd_kind kind, pd_style style, pd_value value) {
    *pd_write_scalar((uint8_t *)text, kind, style, &value) = 0;
    return text;
}

static bool reads_back(const char *text, pd_kind kind, double value) {
    return (kind == PD_KIND_F32 ? strtof(text, NULL) : strtod(text, NULL)) == value;
}

static int significant_digits(const char *text) {
    int count = 0;
    for (int seen = 0; *text && *text != 'e'; text++) {
        if (*text < '0' || (*text == '0' && seen == 0)) continue;
        seen++;
        if (*text != '0') count = seen;
    }
    return count;
}

static void check_shortest(pd_kind kind, double value) {
    if (!isfinite(value) || value == 0) return;
    char got[PD_SCALAR_ROOM];
    char nearest[64];
    int digits = significant_digits(scalar(got, kind, PD_STYLE_PLAIN, (pd_value){.f = value}));
    CHECK(reads_back(got, kind, value));
    snprintf(nearest, sizeof nearest, "%.*e", digits - 1, value);
    CHECK(!reads_back(nearest, kind, value) || strtold(nearest, NULL) == strtold(got, NULL));
    snprintf(nearest, sizeof nearest, "%.*e", digits - 2, value);
    CHECK(digits == 1 || !reads_back(nearest, kind, value));
}

static void floats_are_shortest(void) {
    uint64_t state = 1;
    for (uint64_t i = 0; i < 20000; i++) {
        pd_value any = {.u = next_random(&state)};
        float single;
        memcpy(&single, &any, sizeof single);
        check_shortest(PD_KIND_F32, single);
        check_shortest(PD_KIND_F64, any.f);
        check_shortest(PD_KIND_F64, (double)(any.u >> i % 64) / 1e9);
        check_shortest(PD_KIND_F64, (pd_value){.u = (i % 2047) << 52}.f);
    }
}

static void integers_match_printf(void) {
    uint64_t power = 1;
    for (int exponent = 0; exponent < 20; exponent++, power *= 10) {
        const uint64_t values[] = {power - 1, power, power + 1, UINT64_MAX / power};
        for (size_t i = 0; i < PD_COUNT(values); i++) {
            char want[32];
            uint8_t got[PD_SCALAR_ROOM];
            snprintf(want, sizeof want, "%llu", (unsigned long long)values[i]);
            pd_value value = {.u = values[i]};
            uint8_t *end = pd_write_scalar(got, PD_KIND_U64, PD_STYLE_PLAIN, &value);
            CHECK_TEXT(got, (size_t)(end - got), want);
        }
    }
}

static void scalars_have_their_forms(void) {
    static const struct {
        pd_kind kind;
        pd_style style;
        pd_value value;
        const char *text;
    } cases[] = {
        {PD_KIND_F64, 0, {.f = -0.0}, "-0"},
        {PD_KIND_F64, 0, {.f = 5e-324}, "5e-324"},
        {PD_KIND_F64, 0, {.f = 1e20}, "100000000000000000000"},
        {PD_KIND_F64, 0, {.f = 1e21}, "1e+21"},
        {PD_KIND_F64, 0, {.f = 1.5e-6}, "0.0000015"},
        {PD_KIND_F64, 0, {.f = -1.5e-7}, "-1.5e-7"},
        {PD_KIND_F64, 0, {.f = -INFINITY}, "-Infinity"},
        {PD_KIND_F32, 0, {.f = NAN}, "NaN"},
        {PD_KIND_F32, 0, {.f = 0.1F}, "0.1"},
        {PD_KIND_BOOL, 0, {.i = -2}, "BOOL(-2)"},
        {PD_KIND_U64, 0, {.u = UINT64_MAX}, "18446744073709551615"},
        {PD_KIND_I32, PD_STYLE_HEX, {.i = -1}, "0xFFFFFFFF"},
        {PD_KIND_I32, PD_STYLE_ERRNO, {.i = 0}, "ERRNO(0)"},
        {PD_KIND_I32, PD_STYLE_ERRNO, {.i = 2}, "ENOENT(2)"},
        {PD_KIND_I32, PD_STYLE_ERRNO, {.i = 58}, "ERRNO(58)"},
        {PD_KIND_I32, PD_STYLE_ERRNO, {.i = 133}, "EHWPOISON(133)"},
        {PD_KIND_I64, PD_STYLE_UNIX_TIME, {.i = -62135596800}, "0001-01-01T00:00:00Z"},
        {PD_KIND_I64, PD_STYLE_UNIX_TIME, {.i = 253402300800}, "TIME(253402300800)"},
        {PD_KIND_BYTES, 0, {.bytes = {(const uint8_t *)"\0\xfe", 2}}, "00 FE"},
        {PD_KIND_UUID,
         0,
         {.bytes = {(const uint8_t *)"\xfa"
                                     "123456789abcdef",
                    16}},
         "fa313233-3435-3637-3839-616263646566"},
    };
    char got[PD_SCALAR_ROOM];
    for (size_t i = 0; i < PD_COUNT(cases); i++) {
        CHECK_STR(scalar(got, cases[i].kind, cases[i].style, cases[i].value), cases[i].text);
    }
}

static void addresses_match_inet_ntop(void) {
    char got[PD_SCALAR_ROOM];
    char want[INET6_ADDRSTRLEN];
    for (unsigned pattern = 0; pattern < 512; pattern++) {
        uint8_t bytes[16];
        for (unsigned i = 0; i < 16; i++) {
            bytes[i] = pattern >> i / 2 & 1 ? (uint8_t)(pattern < 256 ? 0xff : i) : 0;
        }
        CHECK_STR(scalar(got, PD_KIND_IP, 0, (pd_value){.bytes = {bytes, 16}}),
                  inet_ntop(AF_INET6, bytes, want, sizeof want));
    }
}

static void dates_match_gmtime(void) {
    char got[PD_SCALAR_ROOM];
    char want[64];
    for (time_t seconds = -30000000000; pd_has_iso_date(seconds); seconds += 8639999) {
        struct tm parts;
        strftime(want, sizeof want, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &parts));
        CHECK_STR(scalar(got, PD_KIND_I64, PD_STYLE_UNIX_TIME, (pd_value){.i = seconds}), want);
    }
}

static void check_wall_time(uint64_t wall, uint64_t clock, uint64_t reading, const char *want) {
    pd_clock session = {.has_offset = true, .wall_reading = wall, .clock_reading = clock};
    uint8_t got[PD_TIME_ROOM];
    *pd_write_iso_time(got, pd_clock_wall_time(&session, reading)) = 0;
    CHECK_STR((const char *)got, want);
}

int main(void) {
    floats_are_shortest();
    integers_match_printf();
    scalars_have_their_forms();
    addresses_match_inet_ntop();
    dates_match_gmtime();
    check_wall_time(1700000000999999999, 5000000000, 5000000002, "2023-11-14T22:13:21.000000001Z");
    check_wall_time(1, 3, 1, "1969-12-31T23:59:59.999999999Z");
    check_wall_time(0, UINT64_MAX, UINT64_MAX, "1970-01-01T00:00:00.000000000Z");
}
