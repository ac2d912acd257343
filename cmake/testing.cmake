# What the tests and the examples share, when PARLCG_TESTS is on.

enable_testing()
enable_language(CXX)
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
    enable_language(CUDA)
    find_package(CUDAToolkit REQUIRED)
endif()

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)

set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wdouble-promotion)
set(fortran_options -std=f2008 -Wall -Wextra -pedantic -Werror -fcheck=bounds)
add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:${warnings};-Werror>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings;-Xcompiler=-Wall,-Wextra>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${fortran_options}>")
if(PARLCG_FORTRAN)
    target_compile_options(parlcg_fortran PRIVATE "$<$<Fortran_COMPILER_ID:GNU>:${fortran_options}>")
endif()

# A test that needs a GPU exits with 77 where there is none.
function(parlcg_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()
