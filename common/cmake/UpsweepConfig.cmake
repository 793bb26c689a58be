# What find_package(Upsweep) reads. Its one component is `mpi`.
include(${CMAKE_CURRENT_LIST_DIR}/upsweep.cmake)

set(Upsweep_mpi_FOUND FALSE)
if(mpi IN_LIST Upsweep_FIND_COMPONENTS AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/upsweep_mpi.cmake)
  # MPI is found for each language that the project has: in C++, <mpi.h> may need another library.
  get_property(_upsweep_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(CUDA IN_LIST _upsweep_languages AND NOT CXX IN_LIST _upsweep_languages)
    enable_language(CXX)
    list(APPEND _upsweep_languages CXX)
  endif()
  list(FILTER _upsweep_languages INCLUDE REGEX "^(C|CXX)$")
  find_package(MPI QUIET COMPONENTS ${_upsweep_languages})
  if(MPI_FOUND)
    include(${CMAKE_CURRENT_LIST_DIR}/upsweep_mpi.cmake)
    list(TRANSFORM _upsweep_languages PREPEND MPI::MPI_)
    set_property(TARGET Upsweep::upsweep_mpi Upsweep::upsweep_mpi_static
                 APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${_upsweep_languages})
    set(Upsweep_mpi_FOUND TRUE)
  endif()
endif()

foreach(_upsweep_component IN LISTS Upsweep_FIND_COMPONENTS)
  if(Upsweep_FIND_REQUIRED_${_upsweep_component} AND NOT Upsweep_${_upsweep_component}_FOUND)
    set(Upsweep_FOUND FALSE)
    set(Upsweep_NOT_FOUND_MESSAGE "No component ${_upsweep_component}. The only one is mpi, which \
needs MPI both now and when Upsweep is built.")
  endif()
endforeach()
