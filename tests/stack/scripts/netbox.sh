# shellcheck shell=bash disable=SC2154 # `run` sets the shared variables
# NetBox is slow to migrate and slow to boot. So the migrated database is cached as a dump, and a slot's
# server keeps running while its database is swapped for a fresh copy.

netbox_version=4.7.3
netbox_bin=$cache/netbox/bin
netbox_dump=$cache/netbox-$netbox_version.dump

install_netbox() {
  conda_environment netbox pip python=3.12 pip
  if [[ ! -x $netbox_bin/netbox ]]; then
    say "installing NetBox $netbox_version"
    "$netbox_bin/pip" install --quiet "netbox==$netbox_version" >&2
  fi
  if [[ ! -e $netbox_dump ]]; then
    say "migrating NetBox's database, which takes minutes, once"
    new_netbox_database netbox_migrated
    "$netbox_bin/netbox" migrate --no-input >&2
    pg_dump --format=custom --file="$netbox_dump.partial" netbox_migrated
    mv "$netbox_dump.partial" "$netbox_dump"
  fi
}

create_netbox_template() {
  new_netbox_database netbox_template
  pg_restore --exit-on-error --dbname=netbox_template "$netbox_dump"
  sql netbox_template --set token="$netbox_token" <<'END'
insert into users_user (username, password, first_name, last_name, email, is_superuser, is_active, date_joined)
  values ('admin', '', '', '', '', true, true, now());
insert into users_token (version, plaintext, user_id, created, enabled, write_enabled, description)
  select 1, :'token', id, now(), true, true, '' from users_user;
analyze;
END
}

start_netbox() {
  stop "$state/netbox-$1.pid"
  reset_netbox "$1"
  serve_netbox "$1"
}

serve_netbox() {
  configure_netbox "netbox_$1" $(($1 + 1))
  daemon "netbox-$1" "$netbox_bin/gunicorn" --bind "$(netbox_address "$1")" --no-control-socket \
    --config "$here/scripts/gunicorn.conf.py" netbox.wsgi
  await "netbox-$1" http --header "Authorization: Token $netbox_token" "$(netbox_address "$1")/api/status/"
}

reset_netbox() {
  sql -c "drop database if exists netbox_$1 with (force)" \
    -c "create database netbox_$1 template netbox_template owner netbox"
  redis-cli -p "$redis_port" -n $(($1 + 1)) flushdb >/dev/null
}

new_netbox_database() {
  once postgres start_postgres
  once redis start_redis
  sql -c "drop database if exists $1" -c "create database $1 owner netbox"
  configure_netbox "$1" 0
}

# configure_netbox DATABASE REDIS_DATABASE
configure_netbox() {
  local redis="{'HOST': '127.0.0.1', 'PORT': $redis_port, 'DATABASE': $2}"
  export NETBOX_ROOT=$state/$1
  mkdir -p "$NETBOX_ROOT/conf"
  cat >"$NETBOX_ROOT/conf/configuration.py" <<END
ALLOWED_HOSTS = ['127.0.0.1']
SECRET_KEY = '$netbox_token$netbox_token'
API_TOKEN_PEPPERS = {1: '$netbox_token$netbox_token'}
DATABASES = {'default': {
    'ENGINE': 'django.db.backends.postgresql', 'NAME': '$1', 'USER': 'netbox', 'HOST': '127.0.0.1', 'PORT': $PGPORT,
    'CONN_MAX_AGE': 600, 'CONN_HEALTH_CHECKS': True,
}}
REDIS = {'tasks': $redis, 'caching': $redis}
ISOLATED_DEPLOYMENT = True
CENSUS_REPORTING_ENABLED = False
END
}
