# The tests of the C++ headers, the C library and the Fortran module. Cargo runs the rest.

add_compile_definitions(
    PARLCG_INCLUDE="${PROJECT_SOURCE_DIR}/include"
    PARLCG_TESTS="${CMAKE_CURRENT_SOURCE_DIR}/cpp"
    PARLCG_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

function(parlcg_test_program name)
    cmake_parse_arguments(PARSE_ARGV 1 program "" "" "LINKS;OPTIONS")
    add_executable(${name} ${program_UNPARSED_ARGUMENTS})
    target_link_libraries(${name} PRIVATE ${program_LINKS})
    target_compile_options(${name} PRIVATE ${program_OPTIONS})
    parlcg_test(${name} ${name})
endfunction()

parlcg_test_program(pinned cpp/pinned/portable.cpp LINKS parlcg::headers)
parlcg_test_program(headers cpp/main.cpp cpp/engines.cpp cpp/jumps.cpp cpp/keys.cpp
    cpp/refusals.cpp cpp/saved.cpp cpp/sums.cpp cpp/tallies.cpp LINKS parlcg::headers)
parlcg_test_program(hostile cpp/hostile.cpp LINKS parlcg::headers OPTIONS -ffast-math)

if(CMAKE_CUDA_COMPILER)
    parlcg_test_program(pinned_nvcc cpp/pinned/nvcc.cu LINKS parlcg::headers)
    parlcg_test_program(pinned_nvcc_fast_math cpp/pinned/nvcc.cu LINKS parlcg::headers
        OPTIONS --use_fast_math)
    parlcg_test_program(pinned_nvrtc cpp/pinned/nvrtc.cpp
        LINKS parlcg::headers CUDA::nvrtc CUDA::cudart_static)
    parlcg_test(pinned_nvrtc_fast_math pinned_nvrtc --use_fast_math --device-int128)
    parlcg_test_program(kernels cpp/kernels.cu LINKS parlcg::headers OPTIONS --use_fast_math)
endif()

if(PARLCG_LIBRARY)
    find_package(Threads REQUIRED)
    parlcg_test_program(c_shared c/library.c c/refusals.c LINKS parlcg::parlcg Threads::Threads m)
    parlcg_test_program(c_static c/library.c c/refusals.c LINKS parlcg::static Threads::Threads m)
    parlcg_test_program(c_warnings c/warnings.c LINKS parlcg::parlcg)
    set_tests_properties(c_warnings PROPERTIES PASS_REGULAR_EXPRESSION
        "^quiet\n[^\n]*overlaps the next[^\n]*\n[^\n]*has 33 bits[^\n]*\n[^\n]*exceed the period[^\n]*\n[^\n]*stuck[^\n]*\n$")
    parlcg_test(c_ignored_status ${CMAKE_C_COMPILER} -I${PROJECT_SOURCE_DIR}/include -DIGNORE_STATUS
        -c ${CMAKE_CURRENT_SOURCE_DIR}/c/warnings.c -o /dev/null)
    set_tests_properties(c_ignored_status PROPERTIES PASS_REGULAR_EXPRESSION "unused-result")
    parlcg_test_program(same_as_rust cpp/same_as_rust.cpp
        LINKS parlcg::headers parlcg::parlcg Threads::Threads)
    if(CMAKE_CUDA_COMPILER)
        parlcg_test_program(same_as_rust_gpu cpp/same_as_rust.cu
            LINKS parlcg::headers parlcg::parlcg)
    endif()
endif()

if(PARLCG_FORTRAN)
    parlcg_test_program(fortran fortran/module.f90 LINKS parlcg::fortran)
    parlcg_test_program(fortran_flags fortran/module.f90 LINKS parlcg::fortran
        OPTIONS "$<$<Fortran_COMPILER_ID:GNU>:-fdefault-integer-8;-Wno-conversion;-ffpe-trap=invalid,zero,overflow>")
    parlcg_test(fortran_stops fortran stop)
    set_tests_properties(fortran_stops PROPERTIES
        PASS_REGULAR_EXPRESSION "parlcg: the seed must be an integer, 0 or more.*ERROR STOP")
    parlcg_test(fortran_stops_purely fortran stop purely)
    set_tests_properties(fortran_stops_purely PROPERTIES
        PASS_REGULAR_EXPRESSION "parlcg: the key is damaged, or was never set.*ERROR STOP")
    if(CMAKE_CUDA_COMPILER)
        parlcg_test_program(fortran_gpu fortran/gpu.f90 fortran/kick.cu
            LINKS parlcg::fortran parlcg::headers CUDA::cudart)
        set_target_properties(fortran_gpu PROPERTIES LINKER_LANGUAGE Fortran)
    endif()
endif()
