# The Python package. pip installs it; a plain build leaves an importable copy in build/python.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(upsweep_python STABLE_ABI NB_SUPPRESS_WARNINGS src/module.cpp)
target_link_libraries(upsweep_python PRIVATE upsweep_static)
# PyTorch and CuPy load a CUDA runtime of their own, which must not be mixed with the library's.
target_link_options(upsweep_python PRIVATE LINKER:--exclude-libs,ALL)
# Without extensions CMake spells out the standard, which clang-tidy does not assume.
set_target_properties(upsweep_python PROPERTIES CXX_EXTENSIONS OFF
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/upsweep)
# nanobind's own sources are not ours to lint, and compile fastest as one.
set(nanobind_library nanobind-static)
if(TARGET nanobind-static-abi3)
  set(nanobind_library nanobind-static-abi3)
endif()
set_target_properties(${nanobind_library} PROPERTIES
  COMPILE_WARNING_AS_ERROR OFF EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(SKBUILD)
  install(TARGETS upsweep_python LIBRARY DESTINATION upsweep)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} upsweep/*.py)
foreach(source ${sources})
  configure_file(${source} ${source} COPYONLY)
endforeach()

if(UPSWEEP_PROGRAMS)
  set(tests ${CMAKE_CURRENT_SOURCE_DIR}/tests)
  add_test(NAME python.cases
           COMMAND ${Python_EXECUTABLE} -m pytest -p no:cacheprovider ${tests} ${upsweep_require_gpu})
  set_tests_properties(python.cases PROPERTIES
    ENVIRONMENT PYTHONPATH=${CMAKE_CURRENT_BINARY_DIR} RESOURCE_LOCK gpu)
  add_test(NAME python.wheel COMMAND bash ${tests}/wheel.sh ${Python_EXECUTABLE})
endif()
