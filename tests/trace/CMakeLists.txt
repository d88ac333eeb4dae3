# The programs that tests/cli/test_trace*.py and tests/bench/tracer.py run.
add_executable(nccl_layout nccl_layout.c)
target_link_libraries(nccl_layout PRIVATE hwr_test_headers)

add_executable(nccl_pair ../gpu/nccl_pair.c)
target_link_libraries(nccl_pair PRIVATE hwr_test_headers)

find_library(NCCL_LIBRARY NAMES libnccl.so.2 HINTS "${PROJECT_SOURCE_DIR}/build/deps/nccl/lib"
    PATHS /usr/local/cuda/lib64 /usr/local/cuda/lib)
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/nccl.txt" "${NCCL_LIBRARY}")
if(NOT HWR_HAS_verbs)
    return()
endif()
find_package(Threads REQUIRED)

add_library(mock_verbs SHARED mock_verbs.c)
target_link_libraries(mock_verbs PRIVATE hwr_test_headers)
target_link_options(mock_verbs PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/mock_verbs.map")
set_target_properties(mock_verbs PROPERTIES OUTPUT_NAME ibverbs SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY mock)

add_library(trace_job OBJECT callbacks.c job.c)
add_library(trace_clock OBJECT clock.c)
add_library(trace_replay OBJECT replay.c)
foreach(objects trace_job trace_clock trace_replay)
    target_link_libraries(${objects} PRIVATE hwr_test_headers)
endforeach()
set(job $<TARGET_OBJECTS:trace_job>)
set(clock $<TARGET_OBJECTS:trace_clock>)
set(replay $<TARGET_OBJECTS:trace_replay> ${job} ${clock})

function(hwr_trace_job name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE hwr_test_headers Threads::Threads)
    set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
endfunction()

hwr_trace_job(replay ${replay})
hwr_trace_job(player player.c ${job} ${clock})
# As conda links its libraries: DT_RPATH comes before the library path, and so before the shim.
hwr_trace_job(rpath_replay ${replay})
target_link_options(rpath_replay PRIVATE LINKER:--disable-new-dtags "LINKER:-rpath,${CMAKE_CURRENT_BINARY_DIR}/mock")
hwr_trace_job(nccl_transport nccl_transport.c ${job})
hwr_trace_job(trace_load ../bench/trace_load.c ${job})

# ThreadSanitizer cannot be mixed with the others, so it has copies of its own in the plain build.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_FLAGS -fsanitize=thread)
check_c_source_compiles("int main(void) { return 0; }" HWR_HAS_THREAD_SANITIZER)
if(HWR_HAS_THREAD_SANITIZER AND NOT HWR_SANITIZERS)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/tsan")
    hwr_recorder_libraries(tsan "${folder}")
    hwr_trace_job(tsan_replay replay.c callbacks.c job.c clock.c)
    foreach(target tsan_recorder tsan_shim tsan_replay)
        target_compile_options(${target} PRIVATE -g -fsanitize=thread)
        target_link_options(${target} PRIVATE -fsanitize=thread)
        set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # or they are linted twice
    endforeach()
endif()
