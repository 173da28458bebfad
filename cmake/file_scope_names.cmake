# Finds the names that C text declares at file scope. It is no parser: it reads the code of src/, as clang-format
# lays it out. A name that it misses shows as a redefinition when thud.c is compiled.

set(NAME "[A-Za-z_][A-Za-z0-9_]*")

# The first group of each match of `pattern` in `text`.
function(first_groups result pattern text)
  string(REGEX MATCHALL "${pattern}" matches "${text}")
  list(TRANSFORM matches REPLACE "${pattern}" "\\1")
  list(REMOVE_DUPLICATES matches)
  set(${result} "${matches}" PARENT_SCOPE)
endfunction()

function(macro_names result text)
  first_groups(names "#define (${NAME})" "${text}")
  set(${result} "${names}" PARENT_SCOPE)
endfunction()

# Replaces matches in the variable `name`, innermost first, until none is left.
function(collapse name pattern replacement)
  set(collapsed "${${name}}")
  while(collapsed MATCHES "${pattern}")
    string(REGEX REPLACE "${pattern}" "${replacement}" collapsed "${collapsed}")
  endwhile()
  set(${name} "${collapsed}" PARENT_SCOPE)
endfunction()

# Functions, constants, types, tags and enumerators; also the macros that are called at file scope.
function(file_scope_names result text)
  string(REGEX REPLACE "//[^\n]*|\"[^\"\n]*\"|\\\\\n" "" text "${text}")
  string(REGEX REPLACE "\n#[^\n]*" "" text "${text}")
  # CMake's lists give a meaning to semicolons and square brackets.
  string(REPLACE ";" "," text "${text}")
  collapse(text "\\[[^][]*\\]" "")
  # A parameter list becomes a comma, so that every declared name stands before one.
  string(REGEX REPLACE "\\(\\*(const )?(${NAME})\\)" "\\2" text "${text}")
  collapse(text "\\([^()]*\\)" ",")

  string(REGEX REPLACE "\ntypedef (struct|union|enum) " "\n\\1 " text "${text}")
  string(REGEX REPLACE "\n(struct|union|enum) (${NAME}) {" "\n\\2,\n\\1 {" text "${text}")
  string(REGEX REPLACE "\nenum {([^}]*)}" "\n\\1," text "${text}")
  collapse(text "{[^{}]*}" "")
  string(REGEX REPLACE "=[^,]*" "" text "${text}")

  # Each comma both ends a name and starts the next.
  string(REPLACE "," ",," text "${text}")
  # What is left of an initialiser after a bracket has an operator or a digit in front.
  first_groups(names "[A-Za-z0-9_,][ \n]+\\**([A-Za-z][A-Za-z0-9_]*)[ \n]*," ",${text}")
  set(${result} "${names}" PARENT_SCOPE)
endfunction()
