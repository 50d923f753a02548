// Opens the inclusion of one of Thrust's or libcu++'s own headers; leave.inc closes it.
//
// They must see a plain C++ compiler, and a device system that they do not know (5) but look for
// under thrust/system/cuda, where the simulator's lies. The program sees CUDA's values throughout.
#ifndef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM 1
#endif
#define __THRUST_DEVICE_SYSTEM_NAMESPACE cuda

// They would take the simulator's <cuda_fp16.h> for NVIDIA's, and use its private members. This
// also keeps them from the headers of bfloat16 and of the narrower floats.
#ifndef CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_FP16_SUPPORT
#endif

#pragma push_macro("__CUDACC__")
#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("__CUDA__")
#pragma push_macro("THRUST_DEVICE_SYSTEM")
#undef __CUDACC__
#undef __CUDA_ARCH__
#undef __CUDA__
#undef THRUST_DEVICE_SYSTEM
#define THRUST_DEVICE_SYSTEM 5
