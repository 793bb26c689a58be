# What the benchmarks race against: a newer CCCL than the toolkit's, and Highway. The library itself
# uses neither.
set(UPSWEEP_CCCL "" CACHE PATH "The peers' cub/, thrust/ and cuda/; empty for the toolkit's")
if(UPSWEEP_CCCL AND NOT EXISTS ${UPSWEEP_CCCL}/cub/version.cuh)
  message(FATAL_ERROR "UPSWEEP_CCCL is ${UPSWEEP_CCCL}, which has no cub/version.cuh")
endif()

if(UPSWEEP_PROGRAMS AND CMAKE_CXX_COMPILER)
  find_package(hwy QUIET)
  if(NOT TARGET hwy::hwy_contrib)
    message(STATUS "No Highway: the CPU's sort is measured without vqsort")
  endif()
endif()

# Gives that CCCL to the files in this folder's peers/.
function(upsweep_peers)
  file(GLOB kernels peers/*.cu)
  set_property(SOURCE ${kernels} APPEND PROPERTY INCLUDE_DIRECTORIES ${UPSWEEP_CCCL})
endfunction()

# Links the object library NAME and its twin with Highway, if there is one.
function(upsweep_use_highway name)
  foreach(target ${name} ${name}_emulated)
    if(TARGET ${target} AND TARGET hwy::hwy_contrib)
      target_link_libraries(${target} PUBLIC hwy::hwy_contrib hwy::hwy)
      target_compile_definitions(${target} PRIVATE UPSW_HIGHWAY="${hwy_VERSION}")
    endif()
  endforeach()
endfunction()
