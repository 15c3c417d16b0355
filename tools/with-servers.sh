#!/usr/bin/env bash
# Runs a command with a temporary PostgreSQL cluster listening on loopback, and
# with Spark set up to bind there too. It needs Debian's postgresql, Java 17 and
# the SPARK_HOME that tools/environment.sh sets.
#
#   tools/environment.sh tools/with-servers.sh Rscript tools/test.R
set -euo pipefail

bin=$(ls -d /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
folder=$(mktemp -d)
export SLRMLE_POSTGRES_PORT=${SLRMLE_POSTGRES_PORT:-54329}
SLRMLE_POSTGRES_PASSWORD=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
export SLRMLE_POSTGRES_PASSWORD
echo "$SLRMLE_POSTGRES_PASSWORD" > "$folder/password"

# PostgreSQL refuses to run as root.
as_owner() { (cd "$folder" && "${switch_user[@]}" "$@"); }
switch_user=()
if [ "$(id -u)" -eq 0 ]; then
  chown -R postgres "$folder"
  switch_user=(runuser -u postgres --)
fi

stop_server() {
  as_owner "$bin/pg_ctl" stop -D data -m immediate > /dev/null 2>&1 || true
  rm -rf "$folder"
}
trap stop_server EXIT

as_owner "$bin/initdb" -D data -U slrmle -A scram-sha-256 --pwfile=password \
  -E UTF8 --no-locale --no-sync > /dev/null
as_owner "$bin/pg_ctl" start -D data -w -l log -o "-c fsync=off \
  -c listen_addresses=127.0.0.1 -c port=$SLRMLE_POSTGRES_PORT \
  -c unix_socket_directories=" > /dev/null

# Executors of a local cluster do not work out the Scala version themselves.
export SLRMLE_SPARK=true SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=localhost
SPARK_SCALA_VERSION=$(ls "${SPARK_HOME:-}"/jars |
  sed -nE 's/^scala-library-([0-9]+[.][0-9]+).*/\1/p')
export SPARK_SCALA_VERSION
"$@"
