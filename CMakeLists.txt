# With Emscripten's toolchain this builds the WebAssembly module; with any other compiler, the
# C unit tests and fuzz targets. scripts/build.js and scripts/test.js drive it.
cmake_minimum_required(VERSION 3.20)
project(perf_data LANGUAGES C CXX)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(PD_WERROR "Treat compiler warnings as errors" OFF)
set(PD_CACHE_DIR "${CMAKE_BINARY_DIR}" CACHE PATH "Where downloaded sources are kept")

set(PD_WARNINGS -Wall -Wextra -Wshadow -Wvla -Wundef -Wpointer-arith -Wformat=2
    -Wno-format-nonliteral -Wno-missing-field-initializers -Wimplicit-fallthrough
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Werror=implicit-function-declaration>"
    $<$<BOOL:${PD_WERROR}>:-Werror>)

file(GLOB_RECURSE PD_CORE_SOURCES CONFIGURE_DEPENDS core/*.c)

include(cmake/zstd.cmake)
if(EMSCRIPTEN)
    include(cmake/wasm.cmake)
else()
    include(cmake/native.cmake)
endif()
