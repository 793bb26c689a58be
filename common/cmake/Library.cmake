# The libraries that users link. Each is both shared and static, and has a pkg-config file.

# upsweep_library_pair(NAME OBJECTS...): libNAME.so and libNAME.a, as the targets
# Upsweep::NAME and Upsweep::NAME_static. They pass none of this build's own flags on to their users.
function(upsweep_library_pair name)
  add_library(${name} SHARED ${ARGN})
  add_library(${name}_static STATIC ${ARGN})
  foreach(library ${name} ${name}_static)
    add_library(Upsweep::${library} ALIAS ${library})
    set_target_properties(${library} PROPERTIES
      OUTPUT_NAME ${name} LINKER_LANGUAGE C INTERFACE_LINK_LIBRARIES "")
  endforeach()

  # Before version 1, each minor version may change the ABI.
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map)
  set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} LINK_DEPENDS ${exports}
    SOVERSION 0.1) # the earliest release whose programs still run with this one
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports})

  if(UPSWEEP_INSTALL)
    install(TARGETS ${name} ${name}_static EXPORT ${name}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${name} NAMESPACE Upsweep:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/Upsweep)
  endif()
endfunction()

# upsweep_pkg_config(NAME DESCRIPTION [REQUIRES TEXT] [STATIC_NEEDS FLAG...]): installs NAME.pc. Its
# paths start from its own folder, so that an unpacked archive works anywhere.
function(upsweep_pkg_config name description)
  cmake_parse_arguments(PARSE_ARGV 2 "" "" REQUIRES STATIC_NEEDS)
  list(JOIN _STATIC_NEEDS " " static_needs)
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in ${name}.pc @ONLY)
  if(UPSWEEP_INSTALL)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endfunction()

# Joins every lib/ into libupsweep, and writes <upsweep.h>.
function(upsweep_join_library)
  get_property(parts GLOBAL PROPERTY upsweep_parts)
  if(UPSWEEP_SHARED_PROGRAMS)
    set_target_properties(${parts} PROPERTIES
      C_VISIBILITY_PRESET default CUDA_VISIBILITY_PRESET default)
  endif()
  list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  upsweep_library_pair(upsweep ${parts})

  # Only -l and -L, which every compiler takes, so that a user's build need not find OpenMP or
  # enable CUDA. nvcc refuses -pthread and -fopenmp.
  set(needs ${OpenMP_C_LIB_NAMES} pthread m)
  list(REMOVE_DUPLICATES needs)
  list(TRANSFORM needs PREPEND -l)
  if(OpenMP_omp_LIBRARY) # Clang's lies where only Clang looks
    cmake_path(GET OpenMP_omp_LIBRARY PARENT_PATH folder)
    list(PREPEND needs -L${folder})
  endif()
  if(UPSWEEP_CUDA)
    list(APPEND needs -L${CUDAToolkit_LIBRARY_DIR} -lcudart_static -ldl -lrt)
  endif()
  target_link_libraries(upsweep PUBLIC $<BUILD_INTERFACE:upsweep_headers> PRIVATE ${needs})
  target_link_libraries(upsweep_static PUBLIC $<BUILD_INTERFACE:upsweep_headers> PRIVATE ${needs})
  upsweep_pkg_config(upsweep "Scan, selection, sort and flocking on GPUs and CPUs"
                     STATIC_NEEDS ${needs})

  get_property(headers GLOBAL PROPERTY upsweep_public_headers)
  list(TRANSFORM headers REPLACE ".*/(.+)" "#include <upsweep/\\1>")
  list(JOIN headers "\n" includes)
  file(CONFIGURE OUTPUT include/upsweep.h CONTENT "/* All of Upsweep's C API. */\n${includes}\n")
  upsweep_include_folder(upsweep_headers ${PROJECT_BINARY_DIR}/include)
endfunction()
