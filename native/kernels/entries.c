// The kernels' entry points. This is the one file that each device compiler is given.
#include "kernels/compare.h"
#include "kernels/matrix.h"
#include "kernels/memory.h"
#include "kernels/training.h"

#if defined(__OPENCL_C_VERSION__)
#define KERNEL __kernel
#define ITEM ((unsigned)get_global_id(0))
#elif defined(__NVPTX__)
#define KERNEL __attribute__((nvptx_kernel))
#define ITEM                                                            \
    (unsigned)(__nvvm_read_ptx_sreg_ctaid_x() * HWR_KERNEL_GROUP_SIZE + \
               __nvvm_read_ptx_sreg_tid_x())
#else
#define KERNEL __attribute__((amdgpu_kernel, visibility("protected")))
#define ITEM \
    (__builtin_amdgcn_workgroup_id_x() * HWR_KERNEL_GROUP_SIZE + __builtin_amdgcn_workitem_id_x())
#endif

#define ENTRY(constant, function, type)                                                            \
    KERNEL void hwr_##function(GLOBAL void *p0, GLOBAL void *p1, GLOBAL void *p2, GLOBAL void *p3, \
                               GLOBAL void *p4, GLOBAL void *p5, unsigned n0, unsigned n1,         \
                               unsigned n2, unsigned n3, unsigned n4, unsigned n5, unsigned n6,    \
                               unsigned n7) {                                                      \
        unsigned item = ITEM;                                                                      \
        if (item < n0) {                                                                           \
            GLOBAL void *pointers[] = {p0, p1, p2, p3, p4, p5};                                    \
            unsigned sizes[] = {n0, n1, n2, n3, n4, n5, n6, n7};                                   \
            type args;                                                                             \
            HWR_UNPACK(type, args, pointers, sizes);                                               \
            function(item, args);                                                                  \
        }                                                                                          \
    }

HWR_TRAINING_KERNELS(ENTRY)
HWR_CHECKING_KERNELS(ENTRY)
HWR_FP32_KERNELS(ENTRY)
#if HWR_WITH_FP16
HWR_FP16_KERNELS(ENTRY)
#endif
#if HWR_WITH_BF16
HWR_BF16_KERNELS(ENTRY)
#endif
