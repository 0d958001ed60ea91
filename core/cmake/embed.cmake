# cmake -DINPUT=<file> -DOUTPUT=<file.cpp> -DNAME=<name> -P embed.cmake: a file's bytes as `name` and `name_size`.
file(READ "${INPUT}" bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
file(WRITE "${OUTPUT}" "extern \"C\" const unsigned char ${NAME}[] = {${bytes}};\n"
                       "extern \"C\" const unsigned ${NAME}_size = sizeof(${NAME});\n")
