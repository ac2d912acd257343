# The C++ headers, the C library and the Fortran module. docs/install.md has the options.
cmake_minimum_required(VERSION 3.22)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(parlcg VERSION ${version} DESCRIPTION "The same random bits on any CPU or GPU" LANGUAGES C)

include(CMakeDependentOption)
include(GNUInstallDirs)

find_program(PARLCG_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin")
set(can_build_library OFF)
if(PARLCG_CARGO AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
    set(can_build_library ON)
endif()
if(PROJECT_IS_TOP_LEVEL)
    include(CheckLanguage)
    check_language(Fortran)
endif()
set(has_fortran OFF)
if(CMAKE_Fortran_COMPILER)
    set(has_fortran ON)
endif()

option(PARLCG_LIBRARY "Build the C library, which needs Rust" ${can_build_library})
cmake_dependent_option(PARLCG_FORTRAN "Build the Fortran module" ${has_fortran} PARLCG_LIBRARY OFF)
option(PARLCG_INSTALL "Install parlcg with this project" ${PROJECT_IS_TOP_LEVEL})
option(PARLCG_TESTS "Build the tests and the examples" OFF)
message(STATUS "parlcg: headers ON, C library ${PARLCG_LIBRARY}, Fortran ${PARLCG_FORTRAN}")

# Within another project, only what that project links is built.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT PARLCG_INSTALL)
    set(only_if_linked EXCLUDE_FROM_ALL)
endif()

set(exported_targets "")
set(include_directories
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# Makes the target parlcg_NAME known as parlcg::NAME, here and once installed.
macro(parlcg_export name)
    add_library(parlcg::${name} ALIAS parlcg_${name})
    set_target_properties(parlcg_${name} PROPERTIES EXPORT_NAME ${name})
    list(APPEND exported_targets parlcg_${name})
endmacro()

add_library(parlcg_headers INTERFACE)
target_include_directories(parlcg_headers INTERFACE ${include_directories})
# CMake refuses a feature of a language that is enabled elsewhere, but not where the user's target is.
target_compile_features(parlcg_headers INTERFACE
    $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>
    $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>
    $<$<BOOL:$<HIP_COMPILER_ID>>:hip_std_17>)
parlcg_export(headers)

include(cmake/strict.cmake)

if(PARLCG_LIBRARY)
    include(cmake/library.cmake)
endif()
if(PARLCG_FORTRAN)
    enable_language(Fortran)
    include(cmake/fortran.cmake)
endif()
if(PARLCG_INSTALL)
    include(cmake/install.cmake)
endif()
if(PARLCG_TESTS)
    include(cmake/testing.cmake)
    add_subdirectory(tests)
    add_subdirectory(examples)
endif()
