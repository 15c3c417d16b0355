withr::local_options(slrmle.threads = 2L, .local_envir = teardown_env())
