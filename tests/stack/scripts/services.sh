# shellcheck shell=bash disable=SC2154 # `run` sets the shared variables
# The services, all on loopback. PostgreSQL, Redis, Vault and PuppetDB are shared.
# A slot is one NetBox and one Consul, which a scenario has to itself and gets empty.

export PGHOST=127.0.0.1 PGPORT=$base_port PGUSER=postgres PGOPTIONS=--client-min-messages=warning
redis_port=$((base_port + 1))
vault_address=127.0.0.1:$((base_port + 2)) # Vault also binds the next port
puppetdb_port=$((base_port + 4))
puppetdb_url=http://127.0.0.1:$puppetdb_port

netbox_token=0123456789abcdef0123456789abcdef01234567
kea_token="kea-token-of-the-test-stack"
vault_root_token="vault-root-token-of-the-test-stack"
vault_reader_token="vault-reader-token-of-the-test-stack"

slot_port() { echo $((base_port + 10 * ($1 + 1) + $2)); }
netbox_address() { echo "127.0.0.1:$(slot_port "$1" 0)"; }
consul_address() { echo "127.0.0.1:$(slot_port "$1" 1)"; }

start_slot() {
  once vault start_vault
  once "consul-$1" start_consul "$1"
  once netbox-template create_netbox_template
  once "netbox-$1" start_netbox "$1"
}

reset_slot() {
  reset_netbox "$1"
  http --request DELETE "$(consul_address "$1")/v1/kv/?recurse" >/dev/null
}

describe_slot() {
  cat <<END
number=$1
netbox_url=http://$(netbox_address "$1")
netbox_token=$netbox_token
kea_token=$kea_token
consul_address=$(consul_address "$1")
vault_url=http://$vault_address
vault_token=$vault_reader_token
END
}

sql() { psql --quiet --no-psqlrc --set ON_ERROR_STOP=1 "$@"; }

start_postgres() {
  local bin data=$state/postgres as_owner=()
  bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
  mkdir -p "$data"
  if ((EUID == 0)); then # PostgreSQL refuses to run as root
    chown postgres "$data"
    as_owner=(setpriv --reuid postgres --regid postgres --clear-groups)
  fi
  cd "$state" || return
  "${as_owner[@]}" "$bin/initdb" -D "$data" -U postgres -A trust -E UTF8 --locale=C.UTF-8 --no-sync >/dev/null
  daemon postgres "${as_owner[@]}" "$bin/postgres" -D "$data" -p "$PGPORT" -c listen_addresses=127.0.0.1 \
    -c unix_socket_directories= -c fsync=off -c jit=off -c max_connections=200
  await postgres pg_isready
  sql -c 'create role netbox login' -c 'create role puppetdb login'
}

start_redis() {
  daemon redis redis-server --bind 127.0.0.1 --port "$redis_port" --save '' --dir "$state" --databases 64
  await redis redis-cli -p "$redis_port" ping
}

start_consul() {
  daemon "consul-$1" "$cache/tools/bin/consul" agent -dev -bind=127.0.0.1 -client=127.0.0.1 -log-level=warn -hcl "
    disable_update_check = true
    ports { http = $(slot_port "$1" 1) server = $(slot_port "$1" 2) serf_lan = $(slot_port "$1" 3)
            serf_wan = -1 dns = -1 grpc = -1 }"
  await "consul-$1" http --request PUT "$(consul_address "$1")/v1/kv/ready"
}

start_vault() {
  local vault=$cache/tools/bin/vault
  export VAULT_ADDR=http://$vault_address VAULT_TOKEN=$vault_root_token
  daemon vault "$vault" server -dev -dev-no-store-token -dev-root-token-id="$vault_root_token" \
    -dev-listen-address="$vault_address"
  await vault "$vault" secrets enable -path=kv kv-v2
  await vault "$vault" kv put -mount=kv service/terraform/infra netbox_token="$netbox_token" kea_token="$kea_token"
  # Scenarios get a token that may read the secret and nothing else, as a pipeline would.
  "$vault" policy write reader - >/dev/null <<<'path "kv/data/service/terraform/infra" { capabilities = ["read"] }'
  "$vault" token create -id="$vault_reader_token" -policy=reader >/dev/null 2>&1
}

start_puppetdb() {
  local home=$state/puppetdb
  once postgres start_postgres
  sql -c 'create database puppetdb owner puppetdb'
  sql puppetdb -c 'create extension pg_trgm'
  mkdir -p "$home/var" "$home/conf.d"
  cp "$(puppetdb_file auth.conf)" "$home/conf.d/"
  cat >"$home/conf.d/puppetdb.ini" <<END
[global]
vardir = $home/var
[puppetdb]
disable-update-checking = true
[database]
subname = //127.0.0.1:$PGPORT/puppetdb
username = puppetdb
password = unused
[jetty]
host = 127.0.0.1
port = $puppetdb_port
END
  daemon puppetdb java -Xmx512m -XX:TieredStopAtLevel=1 -cp "$(puppetdb_file puppetdb.jar)" clojure.main \
    -m puppetlabs.puppetdb.core services --config "$home/conf.d" --bootstrap-config "$(puppetdb_file bootstrap.cfg)"
  await puppetdb http "$puppetdb_url/pdb/query/v4/nodes"
}

puppetdb_file() { dpkg --listfiles puppetdb | grep "/$1\$" | sed -n 1p; }
