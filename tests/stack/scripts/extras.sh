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
