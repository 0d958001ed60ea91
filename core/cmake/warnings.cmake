# Private to each target, so that no warning setting reaches a consumer.
function(kernlet_enable_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                                           $<$<BOOL:${KERNLET_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()
