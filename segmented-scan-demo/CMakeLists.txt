upsweep_subproject(segscan USES scan LARGE_TESTS)
