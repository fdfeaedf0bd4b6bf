# cmake -DROOT=<checkout> -P layers.cmake
# Fails if a file of include/heddle or src includes one of a higher layer, or names a vendor's toolkit out of place.
cmake_minimum_required(VERSION 3.25)

# From the lowest. A layer is a folder of include/heddle with its namesake in src, or one of the umbrella headers.
set(layers core host host.hpp collective backend numeric kernel launch heddle.hpp math.hpp layouts.hpp
    container append_buffer.hpp soa_buffer.hpp algorithm algorithm.hpp matrix.hpp interop)

set(vendor_names "__(CUDA|NVCC|HIP|SYCL|AMDGCN|SPIR|device__|host__|global__|shared__)|SYCL_LANGUAGE_VERSION"
    "#include <(cu|hip|sycl|nvtx|thrust|roc|cooperative_groups)[a-z0-9_]*[./]" "[^a-zA-Z0-9_:](cuda|hip)[A-Z]"
    "[^a-zA-Z0-9_](sycl|cub|rocprim)::")
list(JOIN vendor_names "|" vendor_names)
set(may_name_vendors "^(backend/.*|algorithm/vendor/(choice|library|cub|rocprim)|core/(compiler|macros|registry)|interop/(cuda|hip|sycl))\\.[a-z]+$")

# Sets `rank` to the place of a file's layer, or to -1.
function(rank_of file rank)
  string(REGEX MATCH "^[^/]+" layer ${file})
  list(FIND layers ${layer} ${rank})
  return(PROPAGATE ${rank})
endfunction()

function(check_file tree file)
  rank_of(${file} own)
  if(own EQUAL -1)
    message(SEND_ERROR " ${tree}/${file} is in no layer")
    return()
  endif()
  file(READ ${ROOT}/${tree}/${file} text)
  string(REGEX REPLACE "//[^\n]*" "" text "${text}")

  string(REGEX MATCHALL "#include (<heddle/|\")[^>\"]+" includes "${text}")
  list(TRANSFORM includes REPLACE "#include (<heddle/|\")" "")
  foreach(included IN LISTS includes)
    rank_of(${included} theirs)
    if(theirs GREATER own OR theirs EQUAL -1)
      message(SEND_ERROR " ${tree}/${file} may not include ${included}")
    endif()
  endforeach()

  string(REGEX REPLACE "\"[^\"\n]*\"" "" text "${text}")
  if(NOT file MATCHES ${may_name_vendors} AND text MATCHES "(${vendor_names})[a-zA-Z_.]*")
    string(STRIP "${CMAKE_MATCH_0}" name)
    message(SEND_ERROR " ${tree}/${file} may not name ${name}")
  endif()
endfunction()

foreach(tree include/heddle src)
  file(GLOB_RECURSE files RELATIVE ${ROOT}/${tree} ${ROOT}/${tree}/*.?pp ${ROOT}/${tree}/*.cu)
  if(NOT files)
    message(FATAL_ERROR "${ROOT}/${tree} has no sources")
  endif()
  foreach(file IN LISTS files)
    check_file(${tree} ${file})
  endforeach()
endforeach()
