# shellcheck shell=bash disable=SC2154 # `run` sets the shared variables
# Gives a slot's NetBox another database.

# load_dump SLOT FILE: the file is gzipped SQL, migrated to our version of NetBox, with a user `admin`.
load_dump() {
  # NetBox caches the IDs of its content types, so it restarts now, and again for the slot's next user.
  stop "$state/netbox-$1.pid"
  rm -f "$state/netbox-$1.ready"
  new_netbox_database "netbox_$1"
  zcat "$2" | sql --username=netbox "netbox_$1" >/dev/null
  sql "netbox_$1" --set token="$netbox_token" <<'END'
insert into users_token (version, plaintext, user_id, created, enabled, write_enabled, description)
  select 1, :'token', id, now(), true, true, '' from users_user where username = 'admin';
analyze;
END
  redis-cli -p "$redis_port" -n $(($1 + 1)) flushdb >/dev/null
  serve_netbox "$1"
}
