# Sourced, with home and java_home set. Sets classes to the class path, and defines cache_file.

first_java_with_cache=25

# The AOT cache needs the same order each time, and the JVM's own wildcard takes the file system's.
list_jars() (
    LC_ALL=C
    printf '%s:' "$home"/lib/*.jar
)
classes=$(list_jars)
classes=${classes%:}

# Where the AOT cache for this JDK and these jars is, if there is one. The name stands for their content, because
# the JVM compares only their sizes and times, and with a stale cache would run the old classes.
cache_file() (
    LC_ALL=C
    sum=$(cat "$java_home/release" "$home"/lib/*.jar | cksum)
    printf '%s\n' "$home/aot/${sum%% *}.aot"
)
