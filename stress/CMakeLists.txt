upsweep_objects(stress_app *.c *.cu
  ${PROJECT_SOURCE_DIR}/project3-sort/app/distributions.c
  ${PROJECT_SOURCE_DIR}/project1-flocking/app/list_checking.c
  ${PROJECT_SOURCE_DIR}/segmented-scan-demo/tests/inputs.c)
upsweep_executable(stress stress stress_app scan_lib segscan_lib sort_lib flock_lib)
set_target_properties(stress PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

foreach(threads 1 3)
  set(run --seed ${threads} --threads ${threads})
  add_test(NAME stress.cpu.${threads} COMMAND stress ${run} --backend cpu --calls 1000 --largest 200000)
  add_test(NAME stress.gpu.${threads}
           COMMAND stress ${run} --backend cuda --calls 1000 ${upsweep_require_gpu})
  set_tests_properties(stress.gpu.${threads} PROPERTIES SKIP_RETURN_CODE 77 RESOURCE_LOCK gpu)
  if(UPSWEEP_EMULATOR)
    add_test(NAME stress.emulator.${threads}
             COMMAND stress_emulated ${run} --backend cuda --calls 150 --largest 20000 --require-gpu)
  endif()
endforeach()
