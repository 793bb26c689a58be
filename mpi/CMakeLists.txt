find_package(MPI QUIET COMPONENTS C)
if(NOT MPI_C_FOUND)
  message(STATUS "No MPI: building without libupsweep_mpi")
  return()
endif()

# This lib/ is no part of libupsweep, and uses only what that exports.
file(GLOB sources CONFIGURE_DEPENDS lib/*.c)
add_library(mpi_lib OBJECT ${sources})
target_link_libraries(mpi_lib PUBLIC upsweep_headers MPI::MPI_C)
target_include_directories(mpi_lib PUBLIC include PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(mpi_lib PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

upsweep_library_pair(upsweep_mpi $<TARGET_OBJECTS:mpi_lib>)
foreach(kind "" _static)
  target_link_libraries(upsweep_mpi${kind} PUBLIC upsweep${kind} $<BUILD_INTERFACE:MPI::MPI_C>)
  upsweep_include_folder(upsweep_mpi${kind} ${CMAKE_CURRENT_SOURCE_DIR}/include)
endforeach()
set_property(TARGET upsweep_mpi APPEND PROPERTY INSTALL_RPATH $ORIGIN)
upsweep_pkg_config(upsweep_mpi "Upsweep's scan, selection and sort across MPI ranks; use with mpicc"
                   REQUIRES "upsweep = ${PROJECT_VERSION}")
if(NOT UPSWEEP_PROGRAMS)
  return()
endif()

add_executable(spread_sort ../examples/mpi/spread_sort.c)
target_link_libraries(spread_sort PRIVATE upsweep_mpi)

upsweep_objects(mpi_tests tests/*.c)
foreach(target mpi_tests mpi_tests_emulated)
  if(TARGET ${target})
    target_link_libraries(${target} PUBLIC mpi_lib $<TARGET_OBJECTS:mpi_lib>)
  endif()
endforeach()
upsweep_executable(mpi mpi mpi_tests scan_lib segscan_lib sort_lib)
set_target_properties(mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

set(launch bash ${CMAKE_CURRENT_SOURCE_DIR}/tests/launch.sh ${MPIEXEC_EXECUTABLE})
foreach(ranks 1 2 3 5)
  add_test(NAME mpi.${ranks}.cpu COMMAND ${launch} ${ranks} $<TARGET_FILE:mpi> --backend cpu)
endforeach()
add_test(NAME mpi.2.funneled
         COMMAND ${launch} 2 $<TARGET_FILE:mpi> --backend cpu --funneled --case threads)
add_test(NAME mpi.3.gpu
         COMMAND ${launch} 3 $<TARGET_FILE:mpi> --backend cuda ${upsweep_require_gpu})
set_tests_properties(mpi.3.gpu PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
if(UPSWEEP_EMULATOR)
  add_test(NAME mpi.2.emulator
           COMMAND ${launch} 2 $<TARGET_FILE:mpi_emulated> --backend cuda --require-gpu)
endif()
# Open MPI leaks from plug-ins that it has unloaded, which no suppression can name.
get_directory_property(tests TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
if(UPSWEEP_INSTALL)
  add_test(NAME mpi.installed COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tests/installed.sh
           ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR} ${MPI_C_COMPILER} ${MPIEXEC_EXECUTABLE})
endif()
