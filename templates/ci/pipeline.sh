#!/usr/bin/env bash
# The estate's pipeline: pipeline.sh github|gitlab review|apply|drift
#
#   review   checks a pull request, and keeps one comment on it up to date
#   apply    after a merge, applies the change if it is the one that the comment showed
#   drift    fails if NetBox differs from the estate
#
# The runner needs infragen, git, curl and jq. To apply it needs make, Terragrunt, and OpenTofu or Terraform too, a way to
# NetBox, and the variables that generated/<region>/<dc>/README.md lists. The variable INFRAGEN_SETUP may hold commands
# that install these. Start the first apply by hand.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Our comment starts with this, and then has the fingerprint of the change that it shows.
marker="<!-- infragen $(git rev-parse --show-prefix) reviewed:"

fail() {
  echo "$1" >&2
  exit 1
}

needs() {
  local tool
  for tool in "$@"; do
    command -v "$tool" >/dev/null || fail "This runner lacks $tool. Install it there, or by commands in INFRAGEN_SETUP."
  done
}

# api METHOD PATH, with any body on standard input. The token is in no command line, where others could see it.
api() {
  local body=()
  [[ $1 == GET ]] || body=(--header 'Content-Type: application/json' --data-binary @-)
  curl --silent --show-error --fail --request "$1" --header @<(api_header) "${body[@]}" "$(api_url)/$2"
}

# our_comment NUMBER: prints it as JSON, or nothing. One that someone else wrote does not count.
our_comment() {
  local page comments author
  author=$(own_user)
  for ((page = 1; ; page++)); do
    comments=$(api GET "$(comments_of "$1")?per_page=100&page=$page")
    [[ $(jq length <<<"$comments") != 0 ]] || return 0
    comments=$(jq --compact-output --arg author "$author" --arg marker "$marker" \
      'first(.[] | select((.user.login // .author.username) == $author and (.body | startswith($marker))))' <<<"$comments")
    [[ -z $comments ]] || break
  done
  echo "$comments"
}

# The lines of the output that change from a commit to this one, without their numbers, which other merges shift.
changed_lines() {
  git diff --no-renames --no-ext-diff --binary --unified=0 "$1" HEAD -- generated environments ':!*/README.md' |
    sed -e '/^index /d' -e '/^@@ /d'
}

fingerprint() { changed_lines "$1" | git hash-object --stdin; }

review() {
  local base report verdict=none problem='' comment
  base=$(review_base)
  if ! infragen check --format "$(check_format)" || ! infragen render --check; then
    problem='The estate has errors, or its output is stale. The job has the details.'
    report="### infragen diff"
  else
    report=$(infragen diff --base "$base" --format markdown)
    if ! infragen diff --base "$base" --fail-on-danger && ! dangers_are_accepted; then
      problem='If these dangers are meant, add the label danger-accepted.'
    else
      verdict=$(fingerprint "$base")
    fi
  fi
  if can_comment; then
    comment=$(our_comment "$(pull_request)")
    printf '%s %s -->\n%s\n\n%s\n' "$marker" "$verdict" "$report" "$problem" | jq --raw-input --slurp '{body: .}' |
      write_comment "$(pull_request)" "$(jq --raw-output .id <<<"$comment")" >/dev/null
  else
    echo "This job may not comment, so the apply will have to be started by hand."
  fi
  [[ -z $problem ]] || fail "$problem"
}

# Fails unless all that has changed since the commit $1 is what a merged pull request's comment showed.
require_review() {
  local numbers number comment wanted
  wanted="$marker $(fingerprint "$1") -->"
  numbers=$(merged_pull_requests "$(git rev-parse HEAD)")
  for number in $numbers; do
    comment=$(our_comment "$number")
    [[ $(jq --raw-output .body <<<"$comment") != "$wanted"* ]] || return 0
  done
  infragen diff --base "$1" || true
  fail "Nothing was applied: the change since the last apply, $1, is not one that was reviewed. Read it above, and if it is right, start the pipeline by hand."
}

apply() {
  local applied changed
  needs make terragrunt
  if grep --quiet 'backend *= "local"' environments/root.hcl; then
    fail "The states are local files, which a runner does not keep. Choose another backend."
  fi
  applied=$(last_applied)
  if [[ -n $applied ]] && git merge-base --is-ancestor HEAD "$applied" 2>/dev/null && [[ $applied != "$(git rev-parse HEAD)" ]]; then
    fail "Nothing was applied: a later commit, $applied, has been applied already."
  elif is_by_hand; then
    make plan
  elif [[ -z $applied ]]; then
    fail "Nothing was applied: this pipeline has applied nothing yet, so start it by hand once."
  else
    changed=$(changed_lines "$applied")
    if [[ -z $changed ]]; then
      make check
      echo "The output has not changed, so there is nothing to apply."
      return
    fi
    require_review "$applied"
    make plan-changed BASE="$applied"
  fi
  make apply
}

# shellcheck source=/dev/null
source "ci/$1.sh"
# A secret that is not set arrives empty, and would hide a default.
for name in $(compgen -e); do
  [[ -n ${!name} ]] || unset "$name"
done
eval "${INFRAGEN_SETUP:-}"
needs infragen git curl jq
case $2 in
review) review ;;
apply) apply ;;
drift) infragen drift ;;
*) fail "There is no job $2." ;;
esac
