# shellcheck shell=bash disable=SC2154 # `run` sets the shared variables
# What only a few scenarios need. Each is installed when one first asks for it.

minio_address=127.0.0.1:$((base_port + 5))
minio_user="test-stack"
minio_password="minio-password-of-the-test-stack"

# BusyBox has the DHCP client.
install_dhcp_client() {
  # shellcheck disable=SC2034 # the function below reads it
  local debian_packages=(busybox iproute2 util-linux)
  install_debian_packages
}

# ISC's client can be given a DUID.
install_dhcp6() {
  # shellcheck disable=SC2034 # the function below reads it
  local debian_packages=(iproute2 isc-dhcp-client kea-dhcp6-server util-linux)
  install_debian_packages
}

# Ansible reports no network without `ip`.
install_facter() {
  # shellcheck disable=SC2034 # the function below reads it
  local debian_packages=(facter iproute2 util-linux)
  install_debian_packages
}

# Prints a program that runs the `kea-dhcp4` of a later Debian. That is unpacked in the cache with all its libraries, and
# apt works in a folder of its own, so the machine's packages stay as they are.
newer_kea() {
  local suite=${INFRAGEN_STACK_KEA_SUITE:-trixie}
  local root=$cache/kea-$suite mirror package libraries
  if [[ ! -x $root/kea-dhcp4 ]]; then
    say "installing the Kea of Debian $suite"
    apt-get update -qq >&2
    # shellcheck disable=SC2016 # apt fills it in
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    rm -rf "$root"
    mkdir -p "$root"/apt/{lists,archives}/partial
    touch "$root/apt/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$root/apt/sources.list"
    local apt=(
      apt-get -qq -o "Dir::Etc::SourceList=$root/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
      -o "Dir::State::Lists=$root/apt/lists" -o "Dir::State::Status=$root/apt/status" -o "Dir::Cache=$root/apt"
    )
    "${apt[@]}" update >&2
    "${apt[@]}" install --download-only --no-install-recommends kea-dhcp4-server >&2
    for package in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
    rm -rf "$root/apt"
    libraries=$(echo "$root"/usr/lib/*-linux-gnu)
    printf '#!/bin/sh\nexec %q --library-path %q %q "$@"\n' \
      "$libraries"/ld-linux-* "$libraries" "$root/usr/sbin/kea-dhcp4" >"$root/kea-dhcp4"
    chmod +x "$root/kea-dhcp4"
  fi
  echo "$root/kea-dhcp4"
}

start_minio() {
  locked "$cache/install.lock" conda_environment minio minio minio-server=2025.01.20.14.49.07
  MINIO_ROOT_USER=$minio_user MINIO_ROOT_PASSWORD=$minio_password MINIO_UPDATE=off MINIO_BROWSER=off \
    daemon minio "$cache/minio/bin/minio" server --quiet --address "$minio_address" --certs-dir "$state/minio-certs" \
    "$state/minio"
  await minio http "$minio_address/minio/health/cluster"
}

# Makes an empty bucket, and prints how to reach it.
new_bucket() {
  once minio start_minio
  http --request PUT --aws-sigv4 aws:amz:us-east-1:s3 --user "$minio_user:$minio_password" \
    --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "http://$minio_address/state-$$"
  echo "http://$minio_address state-$$ $minio_user $minio_password"
}

# Makes an empty database, and prints its URL.
new_database() {
  once postgres start_postgres
  sql -c "create database state_$$"
  echo "postgres://$PGUSER@$PGHOST:$PGPORT/state_$$?sslmode=disable"
}
