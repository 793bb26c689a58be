upsweep_subproject(sort USES scan LARGE_TESTS)
upsweep_use_highway(sort_app)
