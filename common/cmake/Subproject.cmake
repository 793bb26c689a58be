# How a folder with the standard rooms becomes targets. Sources are found by room, so a new file
# needs no line here. Each target has a twin, NAME_emulated, whose kernels run on the emulator.

if(UPSWEEP_REQUIRE_GPU)
  set(upsweep_require_gpu --require-gpu)
endif()

# With these, the emulator checks a file's kernels. They cannot be mixed with a real sanitizer.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 11
   AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(upsweep_check_flags -g1 -fsanitize=thread -fsanitize-coverage=trace-pc
      --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0)
endif()

function(_upsweep_glob result)
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${found} PARENT_SCOPE)
endfunction()

# upsweep_objects(NAME PATTERN...): an object library and its twin.
function(upsweep_objects name)
  _upsweep_glob(sources ${ARGN})
  set(kernels ${sources})
  list(FILTER kernels INCLUDE REGEX "\\.cu$")
  list(FILTER sources EXCLUDE REGEX "\\.cu$")
  if(NOT CMAKE_CXX_COMPILER)
    list(FILTER sources EXCLUDE REGEX "\\.cpp$")
  endif()

  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC upsweep_real)
  if(UPSWEEP_CUDA)
    target_sources(${name} PRIVATE ${kernels})
  endif()

  if(UPSWEEP_EMULATOR)
    # The CPU backend and the std:: peers are slow to compile and the same in both, so the twin's
    # programs link the real ones.
    list(FILTER sources EXCLUDE REGEX "(_cpu|/lib/cpu/)[^/]*\\.c$|\\.cpp$")
    list(FILTER kernels EXCLUDE REGEX "/peers/[^/]*$")
    foreach(kernel ${kernels})
      file(RELATIVE_PATH relative ${CMAKE_CURRENT_SOURCE_DIR} ${kernel})
      file(CONFIGURE OUTPUT emulated/${relative}.cpp CONTENT "#include \"${kernel}\"\n")
      list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/emulated/${relative}.cpp)
      if(relative MATCHES "^steps/")
        set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/emulated/${relative}.cpp
                     PROPERTY COMPILE_OPTIONS ${upsweep_check_flags})
      endif()
    endforeach()
    add_library(${name}_emulated OBJECT ${sources})
    target_link_libraries(${name}_emulated PUBLIC upsweep_emulator)
    target_link_libraries(${name}_emulated INTERFACE
      "$<FILTER:$<TARGET_OBJECTS:${name}>,INCLUDE,(_cpu|/lib/cpu/)[^/]*\\.c\\.o$|\\.cpp\\.o$>")
    add_dependencies(${name}_emulated ${name})
  endif()
endfunction()

# Gives TARGET's users the headers in FOLDER, and installs those.
function(upsweep_include_folder target folder)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${folder}>)
  if(UPSWEEP_INSTALL)
    install(DIRECTORY ${folder}/ TYPE INCLUDE)
  endif()
endfunction()

# upsweep_library(NAME): this folder's lib/, as the part NAME_lib of libupsweep.
function(upsweep_library name)
  upsweep_objects(${name}_lib lib/*.c lib/*.cu lib/*/*.c lib/*/*.cu lib/*/*/*.cu)
  set_target_properties(${name}_lib PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  # Without these, a C program could not link the static library with gcc alone.
  target_compile_options(${name}_lib PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-exceptions,-fno-threadsafe-statics>)
  upsweep_include_folder(upsweep_headers ${CMAKE_CURRENT_SOURCE_DIR}/include)
  _upsweep_glob(headers include/upsweep/*.h)
  set_property(GLOBAL APPEND PROPERTY upsweep_parts ${name}_lib)
  set_property(GLOBAL APPEND PROPERTY upsweep_public_headers ${headers})
endfunction()

# upsweep_executable(TARGET NAME OBJECT_LIBRARY...): build/bin/upsweep-NAME, and its twin in
# build/tests.
function(upsweep_executable target name)
  set(parts ${ARGN} common_harness common_lib)
  add_executable(${target})
  set(linked ${parts})
  if(UPSWEEP_SHARED_PROGRAMS)
    list(TRANSFORM linked REPLACE ".+_lib$" upsweep)
  endif()
  target_link_libraries(${target} PRIVATE ${linked})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME upsweep-${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

  if(UPSWEEP_EMULATOR)
    list(TRANSFORM parts APPEND _emulated)
    add_executable(${target}_emulated)
    target_link_libraries(${target}_emulated PRIVATE ${parts})
    set_target_properties(${target}_emulated PROPERTIES
      OUTPUT_NAME upsweep-${name}-emulated RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  endif()
endfunction()

# The same, and a test of its test main on each of the CPU, the GPU and the emulator.
function(upsweep_program target name)
  upsweep_executable(${ARGV})
  add_test(NAME ${name}.cpu COMMAND ${target} test --backend cpu)
  add_test(NAME ${name}.gpu COMMAND ${target} test --backend cuda ${upsweep_require_gpu})
  set_tests_properties(${name}.gpu PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
  if(UPSWEEP_EMULATOR)
    add_test(NAME ${name}.emulator COMMAND ${target}_emulated test --backend cuda --require-gpu)
  endif()
endfunction()

# upsweep_subproject(NAME [USES NAME...] [LARGE_TESTS]): every room of this folder. USES lists all
# the earlier libraries that it needs. Each tests/X.sh is a test, and is given the program's path.
function(upsweep_subproject name)
  cmake_parse_arguments(PARSE_ARGV 1 "" LARGE_TESTS "" USES)
  get_filename_component(target ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  include_directories(.)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/lib)
    upsweep_library(${name})
    list(APPEND _USES ${name})
  endif()
  if(NOT UPSWEEP_PROGRAMS)
    return()
  endif()
  list(TRANSFORM _USES APPEND _lib)
  upsweep_objects(${name}_app
    steps/*.c steps/*.cu peers/*.cpp peers/*.cu app/*.c app/*.cu tests/*.c tests/*.cu)
  upsweep_peers()
  upsweep_program(${target} ${name} ${name}_app ${_USES})
  add_dependencies(programs ${target})
  if(UPSWEEP_INSTALL)
    install(TARGETS ${target})
  endif()

  # The target `peers` compiles CUB and Thrust alone, to try another toolkit quickly.
  _upsweep_glob(peers peers/*.cu)
  if(peers AND UPSWEEP_CUDA)
    add_library(${name}_peers OBJECT EXCLUDE_FROM_ALL ${peers})
    target_link_libraries(${name}_peers PRIVATE upsweep_real)
    add_dependencies(peers ${name}_peers)
  endif()

  _upsweep_glob(scripts tests/*.sh)
  foreach(script ${scripts})
    get_filename_component(topic ${script} NAME_WE)
    add_test(NAME ${name}.${topic} COMMAND bash ${script} $<TARGET_FILE:${target}>)
    set_tests_properties(${name}.${topic} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
  if(_LARGE_TESTS)
    add_test(NAME ${name}.large COMMAND ${target} test --large ${upsweep_require_gpu})
    set_tests_properties(${name}.large PROPERTIES LABELS large SKIP_RETURN_CODE 77 RUN_SERIAL ON)
  endif()
endfunction()
