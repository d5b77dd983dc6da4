# shellcheck shell=bash disable=SC2154 # `run` sets the shared variables
# The real providers that the example targets are validated with.

install_cloud_providers() {
  if [[ -d $cache/cloud-providers/plugins ]]; then return; fi
  conda_environment cloud-providers none --no-deps terraform-provider-google=7.33.0 terraform-provider-openstack=1.31.0
}
