# Sourced, with root set to the checkout. Defines maven, which runs mvn there on a JDK 21 or later.
. "$root/deploy/src/main/dist/lib/find-java.sh"
find_java javac
if ! command -v mvn >/dev/null; then
    echo "bdr-proxy: building needs Maven. Install it, so that mvn is on the PATH." >&2
    exit 2
fi

maven() {
    JAVA_HOME=$java_home MAVEN_OPTS="-XX:TieredStopAtLevel=1 $java_quiet ${MAVEN_OPTS:-}" \
        mvn --batch-mode --file "$root/pom.xml" "$@"
}
