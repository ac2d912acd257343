# The examples, each with a test. To use one elsewhere, put `find_package(parlcg CONFIG REQUIRED)`
# before its two or three lines.

find_package(OpenMP)
find_package(MPI)
find_package(Threads)

# The commands must all print the same, and the first what theory says it should.
function(parlcg_test_example name expected)
    parlcg_test(${name} ${PROJECT_SOURCE_DIR}/tests/same_output.sh ${expected} ${ARGN})
    # Open MPI otherwise refuses to run in a container, or with more ranks than cores.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1")
endfunction()
set(ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})

if(OpenMP_CXX_FOUND)
    add_executable(brownian brownian.cpp)
    target_link_libraries(brownian PRIVATE parlcg::headers OpenMP::OpenMP_CXX)

    set(brownian $<TARGET_FILE:brownian> 50000 100)
    set(unit_variance "^variance (0\\.99|1\\.00)")
    parlcg_test_example(brownian ${unit_variance}
        env OMP_NUM_THREADS=1 ${brownian} -- env OMP_NUM_THREADS=5 ${brownian})
endif()

add_executable(cells cells.cpp)
target_link_libraries(cells PRIVATE parlcg::headers)
# Python's tests hold it to cells.py.

if(CMAKE_CUDA_COMPILER)
    add_executable(hundred_billion hundred_billion.cu)
    target_link_libraries(hundred_billion PRIVATE parlcg::headers Threads::Threads)

    # From `lcg-gen verify -g rand48 -s 42 -n 1e6`.
    set(million $<TARGET_FILE:hundred_billion> 1000000)
    parlcg_test_example(hundred_billion ^76a2e6bae3eabfda6bc2682ea086f987$
        ${million} -- ${million} 2 -- ${million} 7)

    configure_file(brownian.cpp brownian.cu COPYONLY)
    add_executable(brownian_gpu ${CMAKE_CURRENT_BINARY_DIR}/brownian.cu)
    target_include_directories(brownian_gpu PRIVATE .)
    target_link_libraries(brownian_gpu PRIVATE parlcg::headers)

    if(OpenMP_CXX_FOUND)
        parlcg_test_example(brownian_gpu ${unit_variance}
            $<TARGET_FILE:brownian_gpu> 50000 100 -- ${brownian})
    endif()
endif()

file(STRINGS transport.txt flux)
string(JOIN "." flux ${flux})

if(OpenMP_CXX_FOUND)
    add_executable(transport transport.cpp)
    target_link_libraries(transport PRIVATE parlcg::headers parlcg::strict OpenMP::OpenMP_CXX)
    parlcg_test_example(transport ^${flux}$
        env OMP_NUM_THREADS=1 $<TARGET_FILE:transport> -- env OMP_NUM_THREADS=5 $<TARGET_FILE:transport>)
endif()

if(CMAKE_CUDA_COMPILER)
    configure_file(transport.cpp transport.cu COPYONLY)
    add_executable(transport_gpu ${CMAKE_CURRENT_BINARY_DIR}/transport.cu)
    target_include_directories(transport_gpu PRIVATE .)
    target_link_libraries(transport_gpu PRIVATE parlcg::headers parlcg::strict)
    parlcg_test_example(transport_gpu ^${flux}$ $<TARGET_FILE:transport_gpu>)
endif()

if(PARLCG_FORTRAN AND MPI_Fortran_HAVE_F08_MODULE)
    add_executable(transport_mpi transport.f90)
    target_link_libraries(transport_mpi PRIVATE parlcg::fortran parlcg::strict MPI::MPI_Fortran)
    set(on_ranks $<TARGET_FILE:transport_mpi>)
    parlcg_test_example(transport_mpi ^${flux}$
        ${ranks} 1 ${on_ranks} -- ${ranks} 2 ${on_ranks} -- ${ranks} 3 ${on_ranks})
endif()

if(PARLCG_FORTRAN AND MPI_Fortran_HAVE_F08_MODULE AND OpenMP_Fortran_FOUND)
    add_executable(walk walk.f90)
    target_link_libraries(walk PRIVATE parlcg::fortran MPI::MPI_Fortran OpenMP::OpenMP_Fortran)

    parlcg_test_example(walk "^mean square distance (149|150)\\."
        env OMP_NUM_THREADS=1 ${ranks} 1 $<TARGET_FILE:walk> --
        env OMP_NUM_THREADS=3 ${ranks} 2 $<TARGET_FILE:walk>)
endif()
