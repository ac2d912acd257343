# parlcg::strict has the user's own arithmetic rounded as it is written, with nothing fused or reordered.

set(like_gcc -fno-fast-math -ffp-contract=off)
set(of_nvcc --fmad=false --ftz=false --prec-div=true --prec-sqrt=true)

add_library(parlcg_strict INTERFACE)
foreach(language C CXX Fortran)
    target_compile_options(parlcg_strict INTERFACE
        "$<$<COMPILE_LANG_AND_ID:${language},GNU,Clang,AppleClang,LLVMFlang>:${like_gcc}>"
        "$<$<COMPILE_LANG_AND_ID:${language},Intel,IntelLLVM>:-fp-model=precise;-no-fma;-no-ftz>"
        "$<$<COMPILE_LANG_AND_ID:${language},NVHPC>:-Kieee;-Mnofma;-Mnoflushz;-Mnodaz>"
        "$<$<COMPILE_LANG_AND_ID:${language},MSVC>:/fp:strict>")
endforeach()
target_compile_options(parlcg_strict INTERFACE
    "$<$<COMPILE_LANG_AND_ID:CXX,IntelLLVM>:-Wno-overriding-option>"
    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-fprotect-parens>"
    "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${of_nvcc}>"
    "$<$<AND:$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>,$<NOT:$<PLATFORM_ID:Windows>>>:-Xcompiler=-fno-fast-math,-ffp-contract=off>"
    "$<$<OR:$<COMPILE_LANG_AND_ID:CUDA,Clang>,$<COMPILE_LANG_AND_ID:HIP,Clang>>:${like_gcc}>")
parlcg_export(strict)
