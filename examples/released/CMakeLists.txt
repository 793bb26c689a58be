# Programs that use version 0.1.0, with what they printed and saved there (commit d478aed). None of
# those files may change: a later version must pass as they are.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
function(released_test name)
  add_test(NAME released.${name} COMMAND bash ${here}/compare.sh ${here}/printed/${name}.txt ${ARGN})
  set_tests_properties(released.${name} PROPERTIES RESOURCE_LOCK gpu)
endfunction()

add_executable(released_c c_api.c)
target_link_libraries(released_c PRIVATE upsweep)
released_test(c $<TARGET_FILE:released_c>)
released_test(commands bash ${here}/commands.sh ${PROJECT_BINARY_DIR}/bin)

if(TARGET upsweep_mpi)
  add_executable(released_mpi mpi_api.c)
  target_link_libraries(released_mpi PRIVATE upsweep_mpi)
  released_test(mpi bash ${PROJECT_SOURCE_DIR}/mpi/tests/launch.sh ${MPIEXEC_EXECUTABLE} 3
                $<TARGET_FILE:released_mpi>)
  set_tests_properties(released.mpi PROPERTIES ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endif()

if(UPSWEEP_PYTHON)
  get_directory_property(python DIRECTORY ${PROJECT_SOURCE_DIR}/python DEFINITION Python_EXECUTABLE)
  released_test(python ${python} ${here}/python_api.py)
  set_tests_properties(released.python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

# The device headers' program checks itself. For a GPU, tests/device.sh builds it.
if(UPSWEEP_EMULATOR)
  set(twin ${PROJECT_BINARY_DIR}/examples/emulated/released/device_api.cu.cpp) # where lint looks
  file(CONFIGURE OUTPUT ${twin} CONTENT "#include \"${here}/device_api.cu\"\n")
  add_executable(released_device ${twin})
  target_link_libraries(released_device PRIVATE scan_lib_emulated common_lib_emulated)
  add_test(NAME released.device.emulator COMMAND released_device)
endif()
