# Part of bin/mortise-server. Sets $memory_mb to the least of the machine's memory and the limits of this process's
# control groups. Where the system does not tell, that is a terabyte.

memory_mb=1048576

limit_memory() {
  memory_mb=$(($1 < memory_mb ? $1 : memory_mb))
}

# Takes a mount point, a group and a file name. The group's ancestors count too; a container may see only the top one.
limit_memory_by_group() {
  group=$2/
  while [ "$group" != "${group%/*}" ]; do
    group=${group%/*}
    if [ -r "$1$group/$3" ] && read -r bytes <"$1$group/$3" && [ "$bytes" != max ]; then
      limit_memory $((bytes / 1048576))
    fi
  done
}

if [ -r /proc/meminfo ] && read -r _ kilobytes _ </proc/meminfo; then
  limit_memory $((kilobytes / 1024))
fi

if [ -r /proc/self/cgroup ]; then
  while IFS=: read -r _ controllers own_group; do
    case $controllers in
      "") limit_memory_by_group /sys/fs/cgroup "$own_group" memory.max ;;
      *memory*) limit_memory_by_group /sys/fs/cgroup/memory "$own_group" memory.limit_in_bytes ;;
    esac
  done </proc/self/cgroup
fi
