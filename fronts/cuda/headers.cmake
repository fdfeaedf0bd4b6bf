# Writes the headers of one line: other names for the front's own, and those of what it leaves out.
function(_heddle_write_headers line)
  foreach(name IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${generated_headers}/${name} CONTENT "@line@\n" @ONLY)
  endforeach()
endfunction()

_heddle_write_headers("#include <cuda_runtime.h>"
  builtin_types.h common_functions.h cuda.h cuda_device_runtime_api.h cuda_profiler_api.h device_atomic_functions.h device_functions.h
  device_launch_parameters.h device_types.h driver_functions.h host_defines.h math_functions.h sm_20_atomic_functions.h
  sm_20_intrinsics.h sm_30_intrinsics.h sm_32_atomic_functions.h sm_32_intrinsics.h sm_35_atomic_functions.h
  sm_35_intrinsics.h host_config.h device_double_functions.h
  sm_60_atomic_functions.h sm_61_intrinsics.h vector_functions.h)
_heddle_write_headers("#include <cuda/atomic>" cuda/std/atomic)
_heddle_write_headers("#include <cuda_pipeline.h>" cuda_pipeline_primitives.h)
_heddle_write_headers("#include <nvToolsExt.h>" nvtx3/nvToolsExt.h)
_heddle_write_headers("#include <cuda_fp16.h>" cuda_fp16.hpp)
_heddle_write_headers("#include <cuda_bf16.h>" cuda_bf16.hpp)
_heddle_write_headers("#include <cooperative_groups.h>"
  cooperative_groups/memcpy_async.h cooperative_groups/reduce.h cooperative_groups/scan.h)

set(cub block/block_adjacent_difference block/block_exchange block/block_load block/block_radix_sort block/block_reduce
  block/block_scan block/block_store config device/device_histogram device/device_merge_sort device/device_partition
  device/device_radix_sort device/device_reduce device/device_run_length_encode device/device_scan
  device/device_segmented_radix_sort device/device_segmented_reduce device/device_select
  iterator/constant_input_iterator iterator/counting_input_iterator iterator/transform_input_iterator
  thread/thread_operators util_allocator util_arch util_debug util_device util_macro util_ptx util_type version
  warp/warp_reduce warp/warp_scan)
list(TRANSFORM cub REPLACE ".+" "cub/\\0.cuh")
_heddle_write_headers("#include <cub/cub.cuh>" ${cub})

# Unlike #error, a missing file stops the compiler before hundreds of other errors.
function(_heddle_leave_out what)
  _heddle_write_headers("#include <heddle's CUDA front leaves out ${what}>" ${ARGN})
endfunction()
_heddle_leave_out(cuBLAS cublas.h cublas_api.h cublas_v2.h cublasLt.h cublasXt.h)
_heddle_leave_out(cuDNN cudnn.h)
_heddle_leave_out(cuFFT cufft.h cufftw.h cufftXt.h)
_heddle_leave_out(cuRAND curand.h curand_kernel.h curand_mtgp32_host.h curand_philox4x32_x.h)
_heddle_leave_out(cuSOLVER cusolverDn.h cusolverSp.h)
_heddle_leave_out(cuSPARSE cusparse.h cusparse_v2.h cusparseLt.h)
_heddle_leave_out(NCCL nccl.h)
_heddle_leave_out(NPP npp.h)
_heddle_leave_out(NVML nvml.h)
_heddle_leave_out(NVRTC nvrtc.h)
_heddle_leave_out("NVTX's classes" nvtx3/nvtx3.hpp)
_heddle_leave_out("floats of 8 bits and fewer" cuda_fp4.h cuda_fp6.h cuda_fp8.h)
_heddle_leave_out("libcu++'s barriers and pipelines" cuda/barrier cuda/pipeline cuda_awbarrier.h)
_heddle_leave_out(textures cuda_texture_types.h texture_fetch_functions.h texture_types.h)
_heddle_leave_out("work with OpenGL" cuda_gl_interop.h)
