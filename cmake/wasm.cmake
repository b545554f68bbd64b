# The same objects are linked in two ways: `release`, and `dev`, which skips Binaryen's optimizer
# and keeps function names for profiles. Each writes core.mjs and core.wasm to a folder of its name.
set(WASM_FEATURES -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext -fno-exceptions)
# -O3 measures no faster, and takes longer to start. Emscripten 3 turns inlining off for -Os.
set(OPTIMIZATION -Os -finline-functions)
foreach(library IN LISTS PD_LIBRARIES)
    target_compile_options(${library} PRIVATE ${OPTIMIZATION} ${WASM_FEATURES})
endforeach()

file(GLOB BINDING_SOURCES CONFIGURE_DEPENDS bindings/*.cpp)
add_library(core OBJECT ${PD_CORE_SOURCES} ${BINDING_SOURCES})
target_include_directories(core PRIVATE core)
target_compile_options(core PRIVATE ${OPTIMIZATION} ${WASM_FEATURES} ${PD_WARNINGS})
target_compile_options(core PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
target_compile_definitions(core PRIVATE NDEBUG EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
target_link_libraries(core PUBLIC ${PD_LIBRARIES})

# `node` is left out of ENVIRONMENT because it makes the factory asynchronous; js/wasm/load.ts
# brings the module, so the web glue runs in Node too.
set(GLUE_PREFIX "${PROJECT_SOURCE_DIR}/bindings/glue_prefix.js")
set(LINK_FLAGS --bind --no-entry -fno-rtti ${WASM_FEATURES} "--pre-js=${GLUE_PREFIX}"
    -sMODULARIZE=1 -sEXPORT_ES6=1 -sENVIRONMENT=web,worker
    -sWASM_ASYNC_COMPILATION=0 -sINCOMING_MODULE_JS_API=wasmBinary,locateFile
    -sDYNAMIC_EXECUTION=0 -sWASM_BIGINT=1 -sFILESYSTEM=0
    -sALLOW_MEMORY_GROWTH=1 -sMEMORY_GROWTH_GEOMETRIC_STEP=1 -sMAXIMUM_MEMORY=4GB
    -sABORTING_MALLOC=0 -sTEXTDECODER=2 -sINITIAL_MEMORY=4MB -sTOTAL_STACK=1MB)
if(EMSCRIPTEN_VERSION VERSION_GREATER_EQUAL 4)
    list(APPEND LINK_FLAGS -sEMBIND_AOT=1 -sEXPORTED_RUNTIME_METHODS=HEAPU8 -Wno-version-check)
endif()

function(add_wasm_module name)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE core)
    target_link_options(${name} PRIVATE ${LINK_FLAGS} ${ARGN})
    set_target_properties(${name} PROPERTIES
        OUTPUT_NAME core SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${name} LINKER_LANGUAGE CXX
        LINK_DEPENDS "${GLUE_PREFIX}")
    foreach(library IN LISTS PD_LIBRARIES)
        get_target_property(license ${library} LICENSE_FILE)
        configure_file("${license}" ${name}/${library}-LICENSE COPYONLY)
    endforeach()
endfunction()

# V8 optimizes a whole function at a time, and only for its next call. Merging each function into
# its one caller would make that slower and later.
add_wasm_module(release -O2 -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30)
add_wasm_module(dev -O1 --profiling-funcs)
