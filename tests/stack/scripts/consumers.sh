# shellcheck shell=bash disable=SC2154 # `run` sets the shared variables
# Two programs that read NetBox, as its users' own tools would. They are large, so only their scenario installs them.

# `ansible` holds the collection netbox.netbox, whose inventory plugin needs pytz.
consumer_packages=(ansible==14.5.0 pytz octodns==1.22.0 octodns-netbox==0.5.0)

install_consumers() {
  if [[ -x $cache/consumers/bin/octodns-dump && -x $cache/consumers/bin/ansible-inventory ]]; then return; fi
  say "installing ${consumer_packages[*]}"
  "$netbox_bin/python" -m venv "$cache/consumers"
  "$cache/consumers/bin/pip" install --quiet --no-compile "${consumer_packages[@]}" >&2
}
