# shellcheck shell=bash disable=SC2154 # `run` sets the shared variables
# Starting, awaiting and stopping the stack's processes.

say() { echo "stack: $*" >&2; }

# locked FILE COMMAND...
locked() {
  (
    flock 9
    "${@:2}"
  ) 9>"$1"
}

# once NAME COMMAND...: runs the command one time in the life of the stack, however many tests ask at once.
once() { locked "$state/$1.lock" unless_ready "$@"; }

unless_ready() {
  if [[ -e $state/$1.ready ]]; then return; fi
  "${@:2}" >&2
  touch "$state/$1.ready"
}

# daemon NAME COMMAND...: starts a process group that holds none of our locks and outlives the caller.
daemon() {
  setsid "${@:2}" </dev/null >"$state/$1.log" 2>&1 8>&- 9>&- &
  echo $! >"$state/$1.pid"
}

# await NAME COMMAND...: waits until the command succeeds, and shows the daemon's log if it never does.
await() {
  local deadline=$((SECONDS + 400))
  until "${@:2}" >/dev/null 2>&1; do
    if ((SECONDS > deadline)) || ! kill -0 "$(<"$state/$1.pid")" 2>/dev/null; then
      say "$1 did not start:"
      tail -n 30 "$state/$1.log" >&2
      return 1
    fi
    sleep 0.3
  done
}

http() { curl --silent --show-error --fail --noproxy '*' "$@"; }

# is_running PID_FILE: the log proves that the ID is still our daemon's, and was not reused since.
is_running() { [[ -e $1 && /proc/$(<"$1")/fd/1 -ef ${1%.pid}.log ]]; }

all_are_running() {
  local file
  for file in "$state"/*.pid; do is_running "$file" || return; done
}

# stop PID_FILE
stop() {
  local pid
  if is_running "$1"; then
    pid=$(<"$1")
    kill -TERM "$pid"
    timeout 20 tail --pid="$pid" --sleep-interval=0.1 -f /dev/null || kill -KILL -- "-$pid"
  fi
  rm -f "$1"
}

stop_all() {
  local file
  # PostgreSQL waits for its clients, so it goes last.
  for file in "$state"/{kea*,netbox*,puppetdb,minio,consul*,vault,redis,postgres}.pid; do stop "$file"; done
  rm -rf "$state"
}
