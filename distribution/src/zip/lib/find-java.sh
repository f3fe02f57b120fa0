# Part of every script in bin. Sets $java and its major $version, or ends the script.
# It takes the Java in JAVA_HOME, else the one on PATH.

fail() {
  echo "${script##*/}: $1" >&2
  exit 1
}

# Java reads arguments and file names by the locale. A container or cron has none, and then all but ASCII is lost.
use_utf8() {
  [ "$(locale charmap 2>&1)" = UTF-8 ] || export LC_ALL=C.UTF-8
}

if [ -n "${JAVA_HOME:-}" ]; then
  java=$JAVA_HOME/bin/java
  [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java"
else
  java=$(command -v java) || fail "Java 17 or newer is needed: set JAVA_HOME, or put java on PATH"
fi

# The release file gives the version without the cost of a second JVM. A wrapper script has none.
real_java=$(readlink -f "$java")
if [ -r "${real_java%/*/*}/release" ]; then
  version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "${real_java%/*/*}/release")
else
  version=$("$java" -version 2>&1 | sed -n 's/.* version "\([0-9]*\).*/\1/p')
fi
[ "${version:-0}" -ge 17 ] || fail "Java 17 or newer is needed, and $java is not"
