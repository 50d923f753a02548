// The families of names and headers that CUDA has and the simulator lacks, in whole or in part, each
// with what to use instead. A misspelling of a common name, such as cudaMemcpyHostToDevise, must
// match none of them. The first family that matches counts.

{"tex1D* tex2D* tex3D* texCubemap* texture surf1D* surf2D* surf3D* surfCubemap* surface "
 "cudaTexture* cudaSurface* cudaArray* cudaMipmappedArray* cudaChannelFormat* cudaResource* "
 "cudaResView* cudaAddressMode* cudaBoundaryMode* cudaFilterMode* cudaFormatMode* cudaReadMode* "
 "cudaCreate* cudaDestroy* cudaBindTexture* cudaUnbindTexture cudaMallocArray cudaMalloc3DArray "
 "cudaMallocMipmappedArray cudaFreeArray cudaFreeMipmappedArray cudaGetChannelDesc cudaGetTexture* "
 "cudaGetSurface* cudaGetMipmappedArrayLevel cudaMemcpyToArray* cudaMemcpyFromArray* "
 "cudaMemcpyArrayToArray cudaMemcpy2DToArray* cudaMemcpy2DFromArray* cudaMemcpy2DArrayToArray "
 "<texture_* <surface_*",
 "memory from cudaMalloc(), read through a const __restrict__ pointer or with __ldg()"},

{"cudaGraphics* cudaExternal* cudaImport* cudaSignal* cudaWait* cudaNvSci* <cudaGL* <cudaEGL* "
 "<cuda_*_interop.h> <GL/* <GLUT/* <GLES*/* <EGL/* <vulkan/*",
 "cudaMemcpy() to bring the result to the host, and write it to a file"},

{"cudaGraph* cudaStreamBegin* cudaStreamEnd* cudaStreamCapture* cudaStreamIsCapturing "
 "cudaStreamUpdate* cudaStreamGetCapture* cudaStreamAddCapture* cudaKernelNode* cudaHostNode* "
 "cudaChildGraph* cudaConditionalNode* cudaMemAllocNode* cudaMemFreeNode* cudaMemcpyNode* "
 "cudaMemsetParams* cudaUserObject* cudaEventRecordNode* cudaGetCurrentGraphExec cudaStreamGraph*",
 "the same launches and copies in a stream"},

{"cudaLaunchAttribute* cudaLaunchConfig* cudaLaunchKernelEx* cudaLaunchMem* cudaCG* cudaCluster* "
 "cudaStreamTailLaunch cudaStreamFireAndForget* cudaGridDependencySynchronize cudaTrigger* "
 "cudaLaunchDevice* cudaGetParameterBuffer* __cluster* __threadfence_cluster __isClusterShared "
 "__isCtaShared __block_size__ __no_specialization__ __local_maxnreg__ "
 "cooperative_groups::*cluster*",
 "an ordinary launch, kernel<<<blocks, threads>>>(), with global memory between blocks"},

{"cudaOccupancy* cudaFuncAttribute* cudaFuncGet* <cuda_occupancy.h>",
 "a fixed block size, such as 256"},

{"cudaIpc* CUDA_IPC_* <mpi.h>", "one process, with a host thread or a stream for each device"},

{"CUDA_SUCCESS CUDA_ERROR_* CU_* CUcontext CUdevice* CUevent CUfunction CUmodule CUresult "
 "CUstream CUtensor* CUmem* CUgraph* CUarray CUlink* CUuuid cuInit cuCtx* cuDevice* cuMem* "
 "cuModule* cuLaunch* cuStream* cuEvent* cuGet* cuTensor* cuFunc* cuLink* cudaDriverEntry* "
 "cudaGetDriver* cudaGetExport* cudaGetFunc* cudaGetKernel cudaEnable* cudaJit* cudaLibrary* "
 "<nvrtc.h> <nvJitLink.h> <cudaTypedefs.h>",
 "the runtime API: cudaMalloc(), cudaMemcpy() and kernel<<<blocks, threads>>>()"},

{"curand* <curand*", "thrust::default_random_engine, or a hash of the thread's index"},

{"nvcuda <mma.h> <cuda_fp[468].h> cublas* cufft* <cudnn* <cublas* <cufft* <cusolver* <cusparse* "
 "<npp* <nccl*",
 "a kernel of your own in float or half, or Thrust"},

{"<cuComplex.h>", "thrust::complex, or a float2"},

{"<nvtx3/* <nvToolsExt* <cupti* <cudaProfiler.h> <nvml.h> __pm[0-3] __prof_trigger __brkpt",
 "nothing: leave it out, as it does not change the result"},

{"<cuda/pipeline>", "__pipeline_memcpy_async() from <cuda_pipeline.h>"},

{"<cuda/*latch> <cuda/*semaphore> <cuda/std/barrier> <cuda_awbarrier* __barrier_sync* __mbarrier*",
 "__syncthreads(), cuda::barrier or cuda::atomic"},

{"<thrust/async/* <thrust/future.h> <thrust/event.h>", "thrust::cuda::par_nosync.on(stream)"},

{"<nv/*", "#ifdef __CUDA_ARCH__"},

{"<cub/* cub::* <cuda/* cuda::* <cooperative_groups* cooperative_groups::* <thrust/system/cuda/* "
 "thrust::cuda* thrust::system*",
 "one of the calls that the manual lists under \"The CUDA simulator\", or a loop of your own"},

// Some of NVIDIA's headers include these, and the stand-ins do not.
{"half half2 __half __half2 *nv_bfloat16 *nv_bfloat162", "an #include of <cuda_fp16.h> or <cuda_bf16.h>"},

{"__h2* __hadd* __hmul* __hfma* __hcmadd __h*_mask __half*2* __*2half* __*2bfloat16* __bfloat16* "
 "__nv_* __fadd2_* __fmul2_* __ffma2_* __fmaf_ieee_*",
 "the same operation on floats"},

{"cudaMemPool* cudaMemAlloc* cudaMemAccess* cudaMemRange* cudaMemLocationType* cudaMemHandle* "
 "cudaMemFabric* cudaMemDiscard* cudaMemGetMemPool cudaMemGetDefault* cudaMemSetMemPool "
 "cudaMemPrefetchBatch* cudaMallocFromPoolAsync cudaMemcpy3D* cudaMemset3DAsync cudaMemcpyBatch* "
 "cudaMemcpyAttributes cudaMemcpyFlag* cudaMemcpyOperand* cudaMemcpySrc* cudaOffset3D "
 "cudaHostGetFlags cudaHostRegisterIoMemory",
 "cudaMalloc() or cudaMallocAsync(), and cudaMemcpyAsync()"},

{"__*Atomic[ACDEIMOX]* __nvvm_* __match[36][24]_* syncthreads_* double2*int double2*ll *int2double "
 "*ll2double float2double dadd dsub dmul",
 "the intrinsic that NVIDIA's manual documents"},

// The rarer parts of streams, events, devices and errors.
{"cudaThread* cudaKernel* cudaFuncSetSharedMemConfig cudaFunction_t cudaSharedMem* cudaAccess* "
 "cudaStreamAtt* cudaStreamGet* cudaStreamSet* cudaStreamCopy* cudaSyncPolicy* "
 "cudaSynchronizationPolicy cudaEventRecordWith* cudaEventRecordExternal cudaEventWait* "
 "cudaEventInterprocess cudaDevAttr* cudaDevP2P* cudaDeviceGetBy* cudaDeviceGetCache* "
 "cudaDeviceGetGraph* cudaDeviceGetHost* cudaDeviceGetMem* cudaDeviceGetNv* cudaDeviceGetP* "
 "cudaDeviceGetShared* cudaDeviceGetTexture* cudaDeviceSet* cudaDeviceFlush* cudaDeviceGraph* "
 "cudaDeviceLmem* cudaDeviceMask cudaDeviceNuma* cudaDeviceP2P* cudaDeviceProp::* "
 "cudaDeviceRegister* cudaDeviceUnregister* cudaDeviceScheduleMask cudaDeviceSyncMemops "
 "cudaGetDeviceFlags cudaChooseDevice cudaInitDevice* cudaSetValidDevices cudaLimit* "
 "cudaPeerAccessDefault cudaCtx* cudaUUID_t cudaAsync* cudaAtomic* cudaFlush* cudaGPU* "
 "cudaError[ACDEFGHIJLMNOPTU]* cudaErrorS[ehoy]* cudaErrorSta* cudaErrorStream* cudaErrorStub* "
 "CUDART_* CUDA_[RC]_* cudaLog* cudaPrefer* cudaDataType* cudaEmulation* cudaRound* __cvta_* "
 "__isGridConstant <cuda_* <crt/* <sm_*",
 "the plain form of the call, or leave it out if it only tunes or asks"},
