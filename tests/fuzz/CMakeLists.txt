# For a longer search, run a target by hand: build-fuzz/tests/fuzz/fuzz_intake FOLDER
hwr_test(fuzz_seeds python3 "${CMAKE_CURRENT_SOURCE_DIR}/seeds.py" seeds)
set_tests_properties(fuzz_seeds PROPERTIES FIXTURES_SETUP seeds)
# Each makes the runs that take about 9 s, so a busy machine searches no less.
set(targets importer intake topology)
set(counts 75000 4500 160000)
foreach(target runs IN ZIP_LISTS targets counts)
    add_executable(fuzz_${target} ${target}.c)
    target_link_libraries(fuzz_${target} PRIVATE hwr_test_headers hwr_shared)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${target}")
    hwr_test(fuzz_${target} fuzz_${target} -seed=1 -runs=${runs} -max_len=8192 ${target} seeds)
    set_tests_properties(fuzz_${target} PROPERTIES FIXTURES_REQUIRED seeds)
endforeach()

add_executable(fuzz_trace trace.c)
target_link_libraries(fuzz_trace PRIVATE hwr_test_headers hwr_trace)
target_link_options(fuzz_trace PRIVATE -fsanitize=fuzzer)
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/trace")
hwr_test(fuzz_trace fuzz_trace -seed=1 -runs=24000 -max_len=32768 trace
    "${PROJECT_SOURCE_DIR}/tests/fixtures/v0.1/trace" "${PROJECT_SOURCE_DIR}/tests/fixtures/trace-format-2")
