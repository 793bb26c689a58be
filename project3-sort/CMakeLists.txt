upsweep_subproject(sort USES scan segscan LARGE_TESTS)
upsweep_use_highway(sort_app)
