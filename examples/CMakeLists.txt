# Each C file here is a program on the public API, and a test. Those that print their answers have
# them checked here; the others check their own.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE upsweep)
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES RESOURCE_LOCK gpu)
endforeach()
set_tests_properties(example.first_scan PROPERTIES PASS_REGULAR_EXPRESSION "^0\n1\n6\n6\n7\n9\n9\n$")
set_tests_properties(example.top_readings PROPERTIES PASS_REGULAR_EXPRESSION "^8 6.5 4 of 5\n$")

set(scripts ${CMAKE_CURRENT_SOURCE_DIR}/tests)
add_test(NAME example.add_subdirectory COMMAND bash ${scripts}/embedded.sh subdirectory)
add_test(NAME example.fetch_content COMMAND bash ${scripts}/embedded.sh fetch)
if(UPSWEEP_INSTALL)
  add_test(NAME example.installed COMMAND bash ${scripts}/installed.sh
           ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR} ${PROJECT_VERSION})
endif()
if(UPSWEEP_CUDA)
  add_test(NAME example.hidden_card COMMAND bash ${scripts}/hidden_card.sh ${CMAKE_CUDA_COMPILER})
endif()
if(UPSWEEP_CUDA AND UPSWEEP_INSTALL)
  add_test(NAME example.installed_device COMMAND bash ${scripts}/device.sh ${PROJECT_BINARY_DIR}
           ${CMAKE_INSTALL_LIBDIR} ${CMAKE_CUDA_COMPILER} ${upsweep_require_gpu})
  set_tests_properties(example.installed_device PROPERTIES RESOURCE_LOCK gpu)
endif()
