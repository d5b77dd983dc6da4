# shellcheck shell=bash disable=SC2154 # `run` sets the shared variables
# Installs what the suite needs: Debian's packages on the machine, all else in the cache.

debian_packages=(
  curl exfat-fuse exfatprogs gcc git kea-dhcp4-server libc6-dev libpq-dev libprotobuf-dev postgresql procps
  protobuf-compiler puppetdb redis-server unzip
)
vault_provider_version=5.9.0
conda_tools=(
  opentofu=1.11.5 terraform=1.15.5 terragrunt=1.0.6 vault=2.0.1 consul=1.7.3 tflint=0.62.1 pre-commit=4.7.0
  "terraform-provider-vault=$vault_provider_version"
)

install_all() {
  install_debian_packages
  install_tools
  conda_environment terragrunt-0.67 terragrunt terragrunt=0.67.16
  install_netbox
}

install_tools() { conda_environment tools tofu "${conda_tools[@]}"; }

install_debian_packages() {
  local package missing=()
  for package in "${debian_packages[@]}"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  if ((${#missing[@]} == 0)); then return; fi
  say "installing ${missing[*]}"
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >&2
}

# conda_environment NAME PROGRAM PACKAGE...: creates it unless it already has the program.
conda_environment() {
  if [[ -x $cache/$1/bin/$2 ]]; then return; fi
  if ! command -v micromamba >/dev/null; then
    say "micromamba is needed to install ${*:3}"
    return 1
  fi
  say "installing ${*:3}"
  micromamba create --quiet --yes --prefix "$cache/$1" --override-channels --channel conda-forge "${@:3}" >&2
}

# Prints a provider mirror that holds the stand-in. It is named after its sources, so checkouts share one build.
stand_in_mirror() {
  local digest mirror
  digest=$(cd "$here" && cat provider/Cargo.toml provider/src/{,*/}*.rs ../contracts/*.json scripts/install.sh | sha256sum)
  mirror=$cache/mirrors/${digest:0:16}
  if [[ ! -d $mirror ]]; then
    rm -rf "$mirror.partial"
    build_mirror "$mirror.partial" >&2
    mv "$mirror.partial" "$mirror"
  fi
  echo "$mirror"
}

build_mirror() {
  local mirror=$1 host
  local crate=(--quiet --locked --manifest-path "$here/Cargo.toml" --target-dir "$cache/target" --package stand-in-provider)
  local stand_in=$cache/target/debug/stand-in-provider
  local vault=("$cache"/tools/plugins/*/hashicorp/vault/*/*/terraform-provider-vault_*)
  say "building the stand-in provider"
  # Cargo goes by file times, which say nothing about a build from another checkout.
  cargo clean "${crate[@]}"
  cargo build "${crate[@]}"
  for host in registry.opentofu.org registry.terraform.io; do
    mirror_provider "$mirror/$host/e-breuninger/netbox" 4.3.0 "$stand_in"
    mirror_provider "$mirror/$host/e-breuninger/netbox" 5.7.0 "$stand_in"
    mirror_provider "$mirror/$host/hashicorp/vault" "$vault_provider_version" "${vault[0]}"
    # conda-forge has no 5.6.0, the default pin, so the newer binary answers for it.
    mirror_provider "$mirror/$host/hashicorp/vault" 5.6.0 "${vault[0]}"
  done
  # The default source address, and the example's. Here they are only folders' names.
  mirror_provider "$mirror/registry.example.net/infra/kea" 0.0.1 "$stand_in"
  mirror_provider "$mirror/artifactapi.k8s.syd1.au.unkin.net/terraform-unkin/kea" 0.0.1 "$stand_in"
}

# mirror_provider FOLDER VERSION BINARY
mirror_provider() {
  local folder
  folder=$1/$2/linux_$(dpkg --print-architecture)
  mkdir -p "$folder"
  ln "$3" "$folder/terraform-provider-${1##*/}_v$2"
}
