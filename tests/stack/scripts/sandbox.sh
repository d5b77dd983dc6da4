# shellcheck shell=bash disable=SC2154 # `run` sets the shared variables
# A sandbox is a slot that a person keeps, with a Kea stand-in of its own.
# That stand-in holds the slot's lease for as long as it runs, so no scenario takes the slot.

kea_address() { echo "127.0.0.1:$(slot_port "$1" 4)"; }

open_sandbox() {
  stop "$state/kea-$1.pid"
  exec 7>"$state/slot-$1.lease"
  if ! flock --nonblock 7; then
    say "waiting for the scenario in slot $1 to end"
    flock 7
  fi
  # The slot's other daemons outlive the sandbox, so they must not inherit the lease.
  start_slot "$1" 7>&-
  reset_slot "$1"
  daemon "kea-$1" "$here/target/debug/kea-api" "$(kea_address "$1")" "$kea_token"
  await "kea-$1" curl --silent --noproxy '*' "$(kea_address "$1")"
  cat >"$state/sandbox-$1.tfrc" <<END
provider_installation {
  filesystem_mirror {
    path = "$INFRAGEN_STACK_PROVIDERS"
  }
}
END
}

describe_sandbox() {
  # shellcheck disable=SC2016 # the reader's shell expands it
  printf 'export PATH=%q:"$PATH"\n' "$(dirname "$INFRAGEN"):$cache/tools/bin"
  printf 'export %s=%q\n' \
    TF_CLI_CONFIG_FILE "$state/sandbox-$1.tfrc" \
    TG_NO_AUTO_PROVIDER_CACHE_DIR true \
    CHECKPOINT_DISABLE 1 \
    NETBOX_SERVER_URL "http://$(netbox_address "$1")" \
    NETBOX_API_TOKEN "$netbox_token" \
    NETBOX_REQUEST_TIMEOUT 120 \
    TF_VAR_kea_endpoint "http://$(kea_address "$1")" \
    KEA_API_TOKEN "$kea_token" \
    CONSUL_HTTP_ADDR "$(consul_address "$1")" \
    VAULT_ADDR "http://$vault_address" \
    VAULT_TOKEN "$vault_reader_token"
}
