# Sourced. find_java PROGRAM sets java_home and java_version to a Java 21 or later that has bin/PROGRAM, or exits.
# It also sets java_quiet to the options that keep that Java from warning about Netty's and Maven's native access.
# It reads each candidate's release file, since starting a JVM to ask would be slow.

# Takes the Java in $1 if it has the program, and is newer than the best so far.
consider_java() {
    [ -x "$1/bin/$java_program" ] && [ -r "$1/release" ] || return 1
    while IFS= read -r line || [ -n "$line" ]; do
        case $line in
            JAVA_VERSION=\"[0-9]*)
                major=${line#*\"}
                major=${major%%[!0-9]*}
                [ "$major" -gt "$java_version" ] || return 1
                java_home=$1
                java_version=$major
                java_quiet=--enable-native-access=ALL-UNNAMED
                [ "$major" -lt 23 ] || java_quiet="$java_quiet --sun-misc-unsafe-memory-access=allow"
                return 0
                ;;
        esac
    done <"$1/release"
    return 1
}

find_java() {
    java_program=$1
    java_home=
    java_version=20
    [ -n "${JAVA_HOME:-}" ] && consider_java "$JAVA_HOME" && return
    on_path=$(command -v java) && on_path=$(readlink -f "$on_path") && consider_java "${on_path%/bin/java}" && return
    for candidate in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
        /Library/Java/JavaVirtualMachines/*/Contents/Home \
        /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
        "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/*; do
        consider_java "$candidate" || true
    done
    [ -n "$java_home" ] && return
    # The java on the PATH may be a version manager's script, which only the JVM behind it can locate.
    consider_java "$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java\.home = //p')" && return
    echo "bdr-proxy: found no JDK 21 or later. Install one, or set JAVA_HOME to it." >&2
    exit 2
}
