# A layer sees the headers of its own folders and of the layers that it uses. It has no other include
# path, so a wrong include does not compile.

# hwr_headers(TARGET FOLDER...): a target that gives the headers of these folders, as "folder/name.h".
function(hwr_headers target)
    set(links "${CMAKE_CURRENT_BINARY_DIR}/include/${target}")
    file(MAKE_DIRECTORY "${links}")
    foreach(folder IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH folder NORMALIZE)
        cmake_path(GET folder FILENAME name)
        file(CREATE_LINK "${folder}" "${links}/${name}" SYMBOLIC)
    endforeach()
    add_library(${target} INTERFACE)
    target_include_directories(${target} INTERFACE "${links}")
endfunction()

# hwr_layer(TARGET [OBJECT] FOLDERS ... USES ...): a library of the C files in these folders.
function(hwr_layer target)
    cmake_parse_arguments(PARSE_ARGV 1 "" "OBJECT" "" "FOLDERS;USES;WITHOUT")
    list(TRANSFORM _FOLDERS APPEND "/*.c" OUTPUT_VARIABLE patterns)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${patterns})
    list(REMOVE_ITEM sources "" ${_WITHOUT})
    if(_OBJECT)
        add_library(${target} OBJECT ${sources})
    else()
        add_library(${target} STATIC ${sources})
    endif()
    hwr_headers(${target}_headers ${_FOLDERS})
    target_link_libraries(${target} PUBLIC ${target}_headers ${_USES})
endfunction()
