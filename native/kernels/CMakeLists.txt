# One source, entries.c, compiled for every GPU by stock clang. No vendor compiler is needed.
# clang 15 ignores nvptx_kernel, so these need a later one; llvm-spirv reads only its own version.
find_program(HWR_GPU_CLANG NAMES clang-22 clang-21 clang-20 clang-19)
string(REGEX MATCH "[0-9]+$" version "${HWR_GPU_CLANG}")
find_program(HWR_GPU_BUNDLER clang-offload-bundler-${version})
find_program(HWR_GPU_OBJCOPY llvm-objcopy-${version})
find_program(HWR_GPU_LINKER ld.lld-${version})
find_program(HWR_SPIRV_CLANG clang-15)
find_program(HWR_SPIRV_TRANSLATOR llvm-spirv-15)

if(HWR_KERNELS_FROM)
    set(HWR_KERNEL_DIR "${HWR_KERNELS_FROM}/native/kernels" CACHE INTERNAL "")
else()
    set(HWR_KERNEL_DIR "${CMAKE_CURRENT_BINARY_DIR}" CACHE INTERNAL "")
endif()
set(source "${CMAKE_CURRENT_SOURCE_DIR}/entries.c")
set(inputs entries.c arguments.h compare.h dialect.h kernel_list.h matrix.h memory.h training.h)
set(common -O2 "-I${PROJECT_SOURCE_DIR}/native" "-ffile-prefix-map=${PROJECT_SOURCE_DIR}=." -Wall -Werror)
set(freestanding -x c -std=c11 -ffreestanding -fno-math-errno -nogpulib ${common})
set(with_fp32 -DHWR_WITH_FP16=0 -DHWR_WITH_BF16=0)
set(with_fp16 -DHWR_WITH_FP16=1 -DHWR_WITH_BF16=0)
set(with_bf16 -DHWR_WITH_FP16=1 -DHWR_WITH_BF16=1)

if(HWR_GPU_CLANG)
    # The oldest architecture and PTX version that has each dtype, so that old drivers load them.
    foreach(variant "fp32;sm_50;42" "fp16;sm_53;42" "bf16;sm_80;70")
        list(POP_FRONT variant dtype architecture ptx)
        add_custom_command(OUTPUT ${dtype}.ptx
            COMMAND "${HWR_GPU_CLANG}" ${freestanding} ${with_${dtype}} -target nvptx64-nvidia-cuda
                    -march=${architecture} -Xclang -target-feature -Xclang +ptx${ptx}
                    --cuda-path=none -S "${source}" -o ${dtype}.ptx
            DEPENDS ${inputs} VERBATIM)
    endforeach()
    add_custom_target(hwr_cuda_kernels DEPENDS fp32.ptx fp16.ptx bf16.ptx)
endif()

if(HWR_GPU_CLANG AND HWR_GPU_BUNDLER AND HWR_GPU_LINKER)
    set(wanted 803 805 810 900 902 904 906 908 909 90a 90c 940 941 942 950 1010 1011 1012 1013 1030
        1031 1032 1033 1034 1035 1036 1100 1101 1102 1103 1150 1151 1152 1153 1200 1201)
    execute_process(COMMAND "${HWR_GPU_CLANG}" -target amdgcn-amd-amdhsa -nogpulib -print-supported-cpus
        OUTPUT_VARIABLE known ERROR_VARIABLE known)
    set(architectures "")
    set(objects "")
    set(bundle_arguments "")
    set(bundle_ids host-x86_64-unknown-linux-gnu)
    foreach(number IN LISTS wanted)
        if(NOT known MATCHES "gfx${number}\n")
            continue()
        endif()
        set(features ${with_fp16})
        if(number MATCHES "^1[12]..$")
            set(features ${with_bf16})
        endif()
        # Version 4 of the code object is the one that ROCm 5, 6 and 7 all load.
        add_custom_command(OUTPUT gfx${number}.co
            COMMAND "${HWR_GPU_CLANG}" ${freestanding} ${features} -target amdgcn-amd-amdhsa
                    -mcode-object-version=4 -mcpu=gfx${number} -c "${source}" -o gfx${number}.o
            COMMAND "${HWR_GPU_LINKER}" -shared --no-undefined gfx${number}.o -o gfx${number}.co
            DEPENDS ${inputs} VERBATIM)
        list(APPEND architectures gfx${number})
        list(APPEND objects gfx${number}.co)
        list(APPEND bundle_arguments -input=gfx${number}.co)
        string(APPEND bundle_ids ",hipv4-amdgcn-amd-amdhsa--gfx${number}")
    endforeach()
    # It wants an llvm-objcopy beside itself, and Debian has that name only behind the link.
    file(REAL_PATH "${HWR_GPU_BUNDLER}" bundler)
    add_custom_command(OUTPUT amd.bundle
        COMMAND "${bundler}" -type=o -bundle-align=4096 -targets=${bundle_ids}
                -input=/dev/null ${bundle_arguments} -output=amd.bundle
        DEPENDS ${objects} VERBATIM)
    add_custom_target(hwr_rocm_kernels DEPENDS amd.bundle)
    set(HWR_AMD_ARCHITECTURES "${architectures}" CACHE INTERNAL "")
endif()

if(HWR_SPIRV_CLANG AND HWR_SPIRV_TRANSLATOR)
    # A module that declares a capability fails on a device without it, hence three. LLVM's passes
    # make SPIR-V that does not validate; the driver optimises it instead. Contraction would emit
    # `mad`, whose accuracy OpenCL leaves open.
    foreach(dtype fp32 fp16 bf16)
        add_custom_command(OUTPUT ${dtype}.spv
            COMMAND "${HWR_SPIRV_CLANG}" -x cl -cl-std=CL1.2 -target spir64 ${common} ${with_${dtype}}
                    -ffp-contract=off -Xclang -disable-llvm-passes -emit-llvm -c "${source}" -o ${dtype}.bc
            COMMAND "${HWR_SPIRV_TRANSLATOR}" --spirv-max-version=1.2
                    --spirv-ext=+SPV_INTEL_bfloat16_conversion ${dtype}.bc -o ${dtype}.spv
            DEPENDS ${inputs} VERBATIM)
    endforeach()
    add_custom_target(hwr_xpu_kernels DEPENDS fp32.spv fp16.spv bf16.spv)
endif()
