# cmake -DNM=<nm> -DOBJECTS=<AVX2 and AVX-512 kernel objects> -P check_kernel_symbols.cmake
#
# The linker keeps one copy of an inline function for the whole program. If it keeps one compiled for AVX2, code that
# must run on any x86-64 crashes on older processors. So every such function has to have the target in its name.
cmake_minimum_required(VERSION 3.25)

# Precompiled headers are listed among the objects.
list(FILTER OBJECTS EXCLUDE REGEX "\\.[gp]ch$")
execute_process(COMMAND ${NM} --defined-only --extern-only --demangle ${OBJECTS} OUTPUT_VARIABLE listing
                COMMAND_ERROR_IS_FATAL ANY)
if(NOT listing MATCHES "avx2::")
  message(FATAL_ERROR "These do not look like the AVX2 kernels: ${OBJECTS}")
endif()

string(REPLACE ";" "," listing "${listing}")
string(REGEX MATCHALL " W [^\n]*" shared "${listing}")
list(FILTER shared EXCLUDE REGEX "avx(2|512)")
# Clang's stub around std::terminate has no arithmetic to vectorise.
list(FILTER shared EXCLUDE REGEX "__clang_call_terminate")
list(REMOVE_DUPLICATES shared)
if(shared)
  list(JOIN shared "\n" shared)
  message(FATAL_ERROR "The AVX2 kernels define inline functions that other code may link:\n${shared}")
endif()
