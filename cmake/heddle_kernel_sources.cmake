# heddle_kernel_sources(<target> [GPU_ONLY] <source>...)
#
# Names the files of a target that define or launch kernels, and adds those that it does not have yet. They go to the
# compiler of heddle's GPU back end, if it has one, and get the options that kernels need on the CPU. In a target
# that links heddle::check, before or after this call, they stay with the C++ compiler.
#
# With GPU_ONLY their kernels get no copy for the CPU, where a launch then throws.
function(heddle_kernel_sources target)
  if(ARGC GREATER 1 AND ARGV1 MATCHES "^(PRIVATE|PUBLIC|INTERFACE)$")
    message(FATAL_ERROR "heddle_kernel_sources takes a target and then its files: leave ${ARGV1} out")
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg GPU_ONLY "" "")
  get_target_property(backend heddle::heddle HEDDLE_BACKEND)
  get_target_property(language heddle::heddle HEDDLE_GPU_LANGUAGE)

  if(language)
    cmake_language(DEFER CALL _heddle_inherit_language)
  endif()

  set(sources)
  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND sources ${source})
  endforeach()
  target_sources(${target} PRIVATE ${sources})
  if(arg_GPU_ONLY)
    set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS HEDDLE_DETAIL_GPU_ONLY)
  endif()
  if(NOT backend STREQUAL "none")
    cmake_language(EVAL CODE
      "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]] CALL _heddle_keep_checked_on_host ${target} [[${sources}]])")
  endif()

  _heddle_kernel_options(options)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT backend STREQUAL "hip"
     AND NOT (language AND CMAKE_CUDA_HOST_COMPILER MATCHES "clang[^/]*$"))
    _heddle_gnu_kernel_options(gnu_options)
    list(APPEND options ${gnu_options})
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "IntelLLVM" AND NOT language)
    list(PREPEND options -fp-model=precise)  # its default is fast math, which gives other results than any other compiler
  endif()

  _heddle_use_pass(pass ${target} "${language}")
  if(pass)
    list(APPEND options -fpass-plugin=${pass})
  endif()

  if(backend STREQUAL "sycl")
    get_target_property(sycl_options heddle::heddle HEDDLE_SYCL_OPTIONS)
    list(APPEND options ${sycl_options})
  endif()

  if(language STREQUAL "CUDA")
    _heddle_adopt_cuda(${target})
    _heddle_share_cuda_runtime(${target})
    list(TRANSFORM options PREPEND -Xcompiler=)
    # To nvcc 13.0, a host-only call in a kernel is only a warning, and the kernel becomes empty.
    list(APPEND options -std=c++20 --extended-lambda --expt-relaxed-constexpr -Werror=cross-execution-space-call
         --diag-error=20011,20014)
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE CUDA)
    if(backend STREQUAL "hip")
      list(APPEND options -D__HIP_PLATFORM_NVIDIA__)
    endif()
  elseif(language STREQUAL "HIP")
    list(TRANSFORM options REPLACE "^-fstack.*" "-Xarch_host;\\0")
    list(APPEND options -std=c++20 -Wno-pass-failed)  # HEDDLE_UNROLL is a wish: a loop may have no constant bounds
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE HIP)
  endif()

  if(pass)
    list(APPEND options -DHEDDLE_DETAIL_PASS)
  endif()

  foreach(source IN LISTS sources)
    get_source_file_property(done ${source} TARGET_DIRECTORY ${target} HEDDLE_KERNEL_SOURCE)
    if(NOT done)  # options belong to the file, which several targets may share
      set_property(SOURCE ${source} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS ${options})
      set_property(SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY HEDDLE_KERNEL_SOURCE ON)
      set_property(SOURCE ${source} TARGET_DIRECTORY ${target} APPEND PROPERTY OBJECT_DEPENDS ${pass})
    endif()
  endforeach()
endfunction()

# What any compiler gets for a CPU's kernels. The first two change no result, and let loops with a square root or a
# guarded product vectorise. The third keeps a large frame from stepping over the guard of a fiber's stack.
function(_heddle_kernel_options result)
  set(${result} -fno-math-errno -fno-trapping-math -fstack-clash-protection PARENT_SCOPE)
endfunction()

# By default g++ 12 leaves a loop scalar if it must check more than ten pairs of arrays for overlap, or if an item stays
# in memory, as one of more than 136 bytes would.
function(_heddle_gnu_kernel_options result)
  set(${result} --param=vect-max-version-for-alias-checks=100 --param=sra-max-scalarization-size-Ospeed=256 PARENT_SCOPE)
endfunction()

# The first line of `--version`, which tells builds of one version apart.
function(_heddle_compiler_name result compiler)
  execute_process(COMMAND ${compiler} --version OUTPUT_VARIABLE text ERROR_QUIET)
  string(REGEX MATCH "^[^\n]*" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Sets `result` to the plug-in, if the compiler of `target`'s CPU code is the clang that it was built for. Any other
# clang might crash on it.
function(_heddle_use_pass result target language)
  set(${result} "" PARENT_SCOPE)
  get_property(file TARGET heddle::heddle PROPERTY HEDDLE_PASS_FILE)
  get_property(wanted TARGET heddle::heddle PROPERTY HEDDLE_PASS_CLANG)
  set(compiler "${CMAKE_CXX_COMPILER}")
  if(language STREQUAL "CUDA")
    set(compiler "${CMAKE_CUDA_HOST_COMPILER}")
  elseif(language STREQUAL "HIP")
    set(compiler "${CMAKE_HIP_COMPILER}")
  endif()
  if(NOT file OR NOT compiler OR (DEFINED HEDDLE_PASS AND NOT HEDDLE_PASS))
    return()
  endif()

  get_property(name GLOBAL PROPERTY _heddle_name_of_${compiler})
  if(NOT name)
    _heddle_compiler_name(name ${compiler})
    set_property(GLOBAL PROPERTY _heddle_name_of_${compiler} "${name}")
    if(name MATCHES "clang" AND NOT name STREQUAL wanted)
      message(STATUS "heddle: the plug-in is for ${wanted}, not ${name}: kernels with barriers will run on fibers")
    endif()
  endif()
  if(name STREQUAL wanted)
    set(${result} ${file} PARENT_SCOPE)
    if(TARGET heddle-pass)
      add_dependencies(${target} heddle-pass)
    endif()
  endif()
endfunction()

function(_heddle_adopt_cuda target)
  if(CMAKE_CUDA_HOST_COMPILER MATCHES "clang[^/]*$" AND CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.1)
    message(WARNING "with clang as its host compiler, nvcc ${CMAKE_CUDA_COMPILER_VERSION} drops HEDDLE_FN from members "
                    "with `auto` parameters: use nvcc 13.2 or later, or g++")
  endif()
  get_target_property(architectures ${target} CUDA_ARCHITECTURES)
  if(NOT architectures)
    get_target_property(architectures heddle::heddle HEDDLE_CUDA_ARCHITECTURES)
    set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${architectures}")
  endif()
endfunction()

# A kernel is known only to the copy of the CUDA runtime that it was linked with, and heddle launches it through its
# own. So a shared library of kernels, and whatever links that, take libcudart.so ahead of any static copy.
function(_heddle_share_cuda_runtime target)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
    target_link_options(${target} PUBLIC LINKER:--push-state,--no-as-needed,${CUDA_cudart_LIBRARY},--pop-state)
    foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)  # for the run-time search path
      set_property(TARGET ${target} APPEND PROPERTY ${property} ${CUDA_cudart_LIBRARY})
    endforeach()
  endif()
endfunction()

# A language is enabled for one directory and those below it, so not for a project that calls add_subdirectory(heddle),
# and a function may not enable one. This copies the variables that describe it from heddle's directory.
function(_heddle_inherit_language)
  get_target_property(language heddle::heddle HEDDLE_GPU_LANGUAGE)
  if(CMAKE_${language}_COMPILER_LOADED)
    return()
  endif()
  get_target_property(home heddle::heddle SOURCE_DIR)
  get_directory_property(names DIRECTORY ${home} VARIABLES)
  list(FILTER names INCLUDE REGEX "^_*CMAKE_.*${language}")
  foreach(name IN LISTS names)
    if(NOT DEFINED ${name})
      get_directory_property(value DIRECTORY ${home} DEFINITION ${name})
      set(${name} "${value}" PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Sets `result` to whether `target` links heddle::check, itself or through its libraries.
function(_heddle_links_check result target)
  get_property(pending TARGET ${target} PROPERTY LINK_LIBRARIES)
  set(seen)
  while(pending)
    list(POP_FRONT pending library)
    string(REGEX REPLACE "^\\$<BUILD_INTERFACE:(.*)>$" "\\1" library "${library}")
    if(library MATCHES "^heddle(::|-)check$")
      set(${result} TRUE PARENT_SCOPE)
      return()
    elseif(TARGET "${library}" AND NOT library IN_LIST seen)
      list(APPEND seen ${library})
      get_property(more TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
      list(APPEND pending ${more})
    endif()
  endwhile()
  set(${result} FALSE PARENT_SCOPE)
endfunction()

# Runs when all libraries are known. A file's language holds for every target of its directory, and one of them may be
# the same program for the GPU. So a checked target compiles a file of its own that includes the kernel source.
function(_heddle_keep_checked_on_host target sources)
  _heddle_links_check(checked ${target})
  if(NOT checked)
    return()
  endif()
  get_property(source_dir TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(binary_dir TARGET ${target} PROPERTY BINARY_DIR)
  get_property(listed TARGET ${target} PROPERTY SOURCES)
  set(compiled)
  foreach(entry IN LISTS listed)
    cmake_path(ABSOLUTE_PATH entry BASE_DIRECTORY ${source_dir} NORMALIZE OUTPUT_VARIABLE source)
    if(source IN_LIST sources)
      set(entry ${binary_dir}/heddle-checked${source}.cpp)
      file(CONFIGURE OUTPUT ${entry} CONTENT "#include \"@source@\"\n" @ONLY)
      set_property(SOURCE ${entry} TARGET_DIRECTORY ${target} PROPERTY COMPILE_OPTIONS
                   $<$<CXX_COMPILER_ID:IntelLLVM>:-fp-model=precise> -fno-math-errno -fstack-clash-protection
                   $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
      foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES OBJECT_DEPENDS)
        get_property(value SOURCE ${source} TARGET_DIRECTORY ${target} PROPERTY ${property})
        set_property(SOURCE ${entry} TARGET_DIRECTORY ${target} PROPERTY ${property} ${value})
      endforeach()
      # The source may be generated.
      set_property(SOURCE ${entry} TARGET_DIRECTORY ${target} APPEND PROPERTY OBJECT_DEPENDS ${source})
    endif()
    list(APPEND compiled ${entry})
  endforeach()
  list(REMOVE_DUPLICATES compiled)
  set_property(TARGET ${target} PROPERTY SOURCES ${compiled})
endfunction()
