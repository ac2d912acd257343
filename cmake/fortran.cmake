# parlcg::fortran. A module file suits only the compiler that made it.

set(fortran_modules ${PROJECT_BINARY_DIR}/fortran)
set(installed_fortran_modules ${CMAKE_INSTALL_INCLUDEDIR}/parlcg/fortran)

add_library(parlcg_fortran STATIC ${only_if_linked}
    fortran/parlcg.f90
    fortran/parlcg_arrays.F90
    fortran/parlcg_c.f90
    fortran/parlcg_directions.f90
    fortran/parlcg_errors.f90
    fortran/parlcg_generators.f90
    fortran/parlcg_gpu.f90
    fortran/parlcg_handles.f90
    fortran/parlcg_keys.f90
    fortran/parlcg_math.f90
    fortran/parlcg_parameters.f90
    fortran/parlcg_pure.f90
    fortran/parlcg_stop.f90
    fortran/parlcg_tallies.f90
    fortran/parlcg_totals.f90)
set_target_properties(parlcg_fortran PROPERTIES
    Fortran_MODULE_DIRECTORY ${fortran_modules} POSITION_INDEPENDENT_CODE ON)
# nvfortran up to 24.11 stops at rank 7.
include(CheckSourceCompiles)
check_source_compiles(Fortran "program ranks
    real :: x(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)
    x = 0
    print *, x
    end program" PARLCG_FORTRAN_HAS_RANK_15)
if(NOT PARLCG_FORTRAN_HAS_RANK_15)
    target_compile_definitions(parlcg_fortran PRIVATE PARLCG_NO_HIGH_RANKS)
endif()
target_include_directories(parlcg_fortran PRIVATE fortran)
# Threads call these procedures, so no local variable may be static.
target_compile_options(parlcg_fortran PRIVATE $<$<Fortran_COMPILER_ID:GNU>:-frecursive>)
target_include_directories(parlcg_fortran PUBLIC
    $<BUILD_INTERFACE:${fortran_modules}> $<INSTALL_INTERFACE:${installed_fortran_modules}>)
target_link_libraries(parlcg_fortran PUBLIC parlcg_parlcg)
parlcg_export(fortran)
